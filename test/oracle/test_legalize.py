"""-xla-legalize-to-stablehlo, judged by JAX's verifier and by the values that JAX computes."""

from pathlib import Path

import jax
import jax.extend
from jax._src.lib import _jax

import jax_ref
from driver import Driver
from programs import for_each, is_sharded, is_small, select

PASS = "-xla-legalize-to-stablehlo"
RUNNABLE = [p for p in select(".hlo") if is_small(p) and not is_sharded(p)]


def reference(program: Path) -> str:
    """The StableHLO that JAX wrote beside the program, or else JAX's conversion of it."""
    twin = program.with_suffix(".mlir")
    return twin.read_text() if twin.exists() else jax_ref.hlo_to_mlir(program)


def compiled_hlo(text: str) -> str:
    backend = jax.extend.backend.get_backend("cpu")
    devices = _jax.DeviceList((backend.devices()[0],))
    executable = backend.compile_and_load(text, devices, _jax.CompileOptions())
    options = _jax.HloPrintOptions()
    options.print_large_constants = True
    return executable.hlo_modules()[0].to_string(options)


@for_each(select(".hlo"))
def test_output_is_valid_stablehlo(driver: Driver, program: Path) -> None:
    text = driver.to_mlir(program, f"{PASS}=elided-constants-as-parameters").read_text()
    assert jax_ref.PREFIX not in text
    assert "func.func @main(" in text
    assert jax_ref.parse_mlir(text).operation.verify()


@for_each(RUNNABLE)
def test_values_are_the_same(driver: Driver, program: Path) -> None:
    jax_ref.assert_same_results([driver.to_mlir(program, PASS).read_text()], reference(program))


@for_each(RUNNABLE)
def test_values_of_compiled_program_are_the_same(
    driver: Driver, program: Path, tmp_path: Path
) -> None:
    """XLA's compiler adds fusions, copies and bitcasts that change the layout."""
    original = reference(program)
    compiled = tmp_path / "compiled.hlo"
    compiled.write_text(compiled_hlo(original))
    jax_ref.assert_same_results([driver.to_mlir(compiled, PASS).read_text()], original)
