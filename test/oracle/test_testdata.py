"""StableHLO's own test programs, from the directory that MHLO_EXT_TESTDATA names."""

import os
import re
from pathlib import Path

import jax
import numpy as np
import pytest

from jax_ref import generic_form, parse_mlir, run_mlir

DIRECTORY = os.environ.get("MHLO_EXT_TESTDATA")
PROGRAMS = sorted(Path(DIRECTORY).rglob("*.mlir")) if DIRECTORY else []

# Only StableHLO's interpreter has these, and nothing reads what they return.
CHECK = re.compile(r"^\s*stablehlo\.custom_call @check\..*$", re.MULTILINE)


def without_checks(program: Path) -> str:
    return CHECK.sub("", program.read_text())


def as_numbers(array: np.ndarray) -> np.ndarray:
    """NumPy cannot compare the narrow floats."""
    return array.astype(np.complex128) if jax.numpy.issubdtype(array.dtype, np.inexact) else array


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.stem)
def test_is_printed_unchanged_and_optimized_to_the_same_values(program, driver):
    printed, optimized = driver.to_mlir(program), driver.to_mlir(program, "--xla-optimize")
    assert "mhlo_ext" not in optimized.read_text()
    if "!quant." in program.read_text():
        pytest.skip("JAX lacks quantized types")
    assert generic_form(printed, locations=False) == generic_form(program, locations=False)

    parse_mlir(optimized.read_text())
    if re.search(r"@main\(%", program.read_text()):
        pytest.skip("it takes arguments of dynamic shape")
    try:
        expected = run_mlir(without_checks(program), [[]])
    except jax.errors.JaxRuntimeError as error:
        pytest.skip(f"JAX cannot run it: {str(error).splitlines()[0][:60]}")
    for ours, theirs in zip(run_mlir(without_checks(optimized), [[]]), expected, strict=True):
        assert ours.dtype == theirs.dtype
        np.testing.assert_allclose(as_numbers(ours), as_numbers(theirs), rtol=1e-5, strict=True)
