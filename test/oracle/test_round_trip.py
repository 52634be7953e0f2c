"""A program that is read and written back is the same module to XLA and to JAX."""

from pathlib import Path

import pytest

from compare import assert_same_lines
from hlo_text import comparable_lines, elided_constants
from jax_ref import generic_form, mask_text_positions, reprint_hlo
from programs import for_each, select


@for_each(select(".hlo"))
@pytest.mark.parametrize("route", ["direct", "through_mlir"])
def test_hlo_round_trip(program, route, driver, xla):
    written = driver.to_hlo(program if route == "direct" else driver.to_mlir(program))

    elided = elided_constants(program.read_text())
    assert elided_constants(written.read_text()) == elided
    for judge, reprint in [("XLA's print", xla.printed), ("JAX's print", reprint_hlo)]:
        assert_same_lines(
            comparable_lines(reprint(written), elided),
            comparable_lines(reprint(program), elided),
            judge,
        )


@for_each(select(".mlir"))
def test_mlir_round_trip(program, driver):
    locations = " loc(" in program.read_text()
    flags = ["--mlir-print-debuginfo"] if locations else []
    # The pretty form of func.func has no place for empty lists of argument attributes.
    if '"func.func"' in program.read_text():
        flags.append("--mlir-print-op-generic")
    written = driver.to_mlir(program, *flags)

    actual, expected = (
        mask_text_positions(generic_form(path, locations=locations), program).splitlines()
        for path in (written, program)
    )
    assert_same_lines(actual, expected, "JAX's generic form")


@pytest.mark.parametrize("flags", [[], ["--mlir-print-op-generic"]], ids=["pretty", "generic"])
def test_rare_ops_are_the_same_to_jax(flags, driver):
    program = Path(__file__).parent.parent / "Stablehlo/rare-ops.mlir"
    written = driver.to_mlir(program, *flags)
    assert generic_form(written, locations=False) == generic_form(program, locations=False)
