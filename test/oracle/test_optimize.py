"""-xla-optimize gives valid programs that compute what they did before."""

import re

from compare import assert_same_lines
from hlo_text import fixed_layouts
from jax_ref import all_operations, assert_same_results, parse_mlir, strip_layouts
from programs import for_each, is_sharded, is_small, select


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


@for_each(select(".mlir"))
def test_mlir_verifies_in_jax(program, driver):
    generic = driver.to_mlir(program, "-xla-optimize", "--mlir-print-op-generic").read_text()
    module = parse_mlir(generic)
    ours = {op.name for op in all_operations(module) if op.name.startswith("mhlo_ext.")}
    assert ours <= {"mhlo_ext.copy"}
    assert "mhlo_ext." not in strip_layouts(generic)

    # JAX reads the default syntax too, unless a copy appears there in its custom form.
    pretty = driver.to_mlir(program, "-xla-optimize").read_text()
    if not re.search(r"= mhlo_ext\.copy ", pretty):
        parse_mlir(pretty)


@for_each([p for p in select(".mlir") if is_small(p) and not is_sharded(p)])
def test_mlir_gives_the_same_result(program, driver):
    optimized = driver.to_mlir(program, "-xla-optimize", "--mlir-print-op-generic")
    assert_same_results([strip_layouts(optimized.read_text())], program.read_text())
