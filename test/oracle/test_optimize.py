"""-xla-optimize gives valid programs that compute what they did before."""

import pytest

from compare import assert_same_lines
from hlo_text import fixed_layouts
from jax_ref import parse_mlir
from programs import for_each, is_small, select


@for_each(select(".hlo"))
def test_hlo_verifies_with_layouts_and_no_domains(program, driver, xla):
    optimized = driver.to_hlo(program, "-xla-optimize")
    assert xla.check("verify", optimized, "--layouts")["domains"] == 0
    assert "is_scheduled=true" in optimized.read_text().partition("\n")[0]


@for_each([program for program in select(".hlo") if is_small(program)])
def test_hlo_gives_the_same_result(program, driver, xla):
    optimized = driver.to_hlo(program, "-xla-optimize")
    assert xla.check("run", optimized)["result_hash"] == xla.check("run", program)["result_hash"]


@for_each(select(".opt.hlo"))
def test_fusions_and_bitcasts_keep_their_layouts(program, driver, xla):
    optimized = driver.to_hlo(program, "-xla-optimize")
    assert_same_lines(
        fixed_layouts(xla.printed(optimized)),
        fixed_layouts(xla.printed(program)),
        "fusions and bitcasts",
    )


@pytest.mark.parametrize("flags", [[], ["--mlir-print-op-generic"]], ids=["custom", "generic"])
@for_each(select(".mlir"))
def test_mlir_verifies_in_jax(program, flags, driver):
    """test_materialize.py compares the results."""
    optimized = driver.to_mlir(program, "-xla-optimize", *flags).read_text()
    assert "mhlo_ext." not in optimized
    parse_mlir(optimized)
