"""Programs in the spellings of TPU and GPU dumps, judged by JAX's two parsers."""

from pathlib import Path

import pytest

import jax_ref
from compare import assert_same_lines
from hlo_text import comparable_lines

TESTS = Path(__file__).parent.parent
DUMPS = [TESTS / "Hlo" / f"{name}.hlo" for name in ("dump-tpu", "dump-gpu")]


@pytest.mark.parametrize(
    "program",
    [*DUMPS, TESTS / "Hlo/buffers.hlo", TESTS / "Hlo/late-parameter.hlo"],
    ids=lambda path: path.name,
)
def test_round_trip(program, driver):
    written = driver.to_hlo(driver.to_mlir(program))
    ours, theirs = (comparable_lines(jax_ref.reprint_hlo(p), set()) for p in (written, program))
    assert_same_lines(ours, theirs, "JAX's print")


@pytest.mark.parametrize(
    "program",
    [*DUMPS, TESTS / "Transforms/Legalize/ragged-and-dynamic.hlo"],
    ids=lambda path: path.name,
)
def test_legalized_form_verifies(program, driver):
    text = driver.to_mlir(program, "-xla-legalize-to-stablehlo").read_text()
    assert jax_ref.PREFIX not in text
    assert jax_ref.parse_mlir(text).operation.verify()
