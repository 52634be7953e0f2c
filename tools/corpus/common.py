"""What both generators share: the program registry, the writer and the command line."""

import argparse
import dataclasses
import os
import re
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import optax
from jax.export import Exported
from jax.interpreters import mlir
from jax.stages import Lowered
from jaxlib.mlir import ir

PyTree: TypeAlias = Any
Build: TypeAlias = Callable[[], Lowered | tuple[Exported, Lowered]]

DIRECTORY_PREFIX = r"^.*/"
RNG = jax.ShapeDtypeStruct((2,), jnp.uint32)


@dataclasses.dataclass(frozen=True)
class Program:
    build: Build
    shardy: bool
    debug_info: bool
    optimise: bool


class Registry(dict[str, Program]):
    def add(
        self, name: str, *, shardy: bool = True, debug_info: bool = False, optimise: bool = False
    ) -> Callable[[Build], Build]:
        """Decorates a program's builder. `optimise` also gives it a compiled form."""

        def register(build: Build) -> Build:
            self[name] = Program(build, shardy, debug_info, optimise)
            return build

        return register


def f32(*shape: Any) -> jax.ShapeDtypeStruct:
    """A dimension is an integer or symbolic."""
    return jax.ShapeDtypeStruct(shape, jnp.float32)


def i32(*shape: int) -> jax.ShapeDtypeStruct:
    return jax.ShapeDtypeStruct(shape, jnp.int32)


def cross_entropy(logits: PyTree, labels: jax.Array) -> jax.Array:
    losses: jax.Array = optax.softmax_cross_entropy_with_integer_labels(
        logits.astype(jnp.float32), labels
    )
    return losses.mean()


def configure_libraries() -> None:
    """Must run before JAX starts a back end, and before Keras or Transformers is imported."""
    os.environ["HF_HUB_OFFLINE"] = "1"
    os.environ["TRANSFORMERS_VERBOSITY"] = "error"
    os.environ["KERAS_BACKEND"] = "jax"
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=8"
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_hlo_source_file_canonicalization_regex", DIRECTORY_PREFIX)


def write(path: Path, text: str) -> None:
    """Writes text atomically, with Python source paths cut to the bare file name."""
    text = re.sub(r'"/(?:[^"\n]*/)?([^"\n/]*\.py)"', r'"\1"', text)
    partial = path.with_name(path.name + ".partial")
    partial.write_text(text.rstrip("\n") + "\n")
    partial.replace(path)


def emit(out: Path, name: str, program: Program, optimised: bool) -> None:
    jax.config.update("jax_use_shardy_partitioner", program.shardy)
    built = program.build()
    exported, lowered = built if isinstance(built, tuple) else (None, built)
    if optimised:
        compiled = lowered.compile().as_text()
        if compiled is None:
            raise RuntimeError("the back end does not print compiled programs")
        write(out / f"{name}.opt.hlo", compiled)
        return
    if exported is None:
        write(out / f"{name}.mlir", lowered.as_text(debug_info=program.debug_info))
    else:
        # HLO cannot express symbolic shapes: the .hlo is one specialisation.
        with mlir.make_ir_context():
            write(out / f"{name}.mlir", str(ir.Module.parse(exported.mlir_module())))
    write(out / f"{name}.hlo", lowered.as_text(dialect="hlo", debug_info=program.debug_info))


def main(registry: Registry) -> Path:
    """Runs the command line; returns the output directory."""
    parser = argparse.ArgumentParser()
    parser.add_argument("out", type=Path, help="output directory")
    parser.add_argument("names", nargs="*", help="programs to write (default: all)")
    parser.add_argument(
        "--optimised", action="store_true", help="compile, and write NAME.opt.hlo instead"
    )
    args = parser.parse_intermixed_args()
    if unknown := [name for name in args.names if name not in registry]:
        parser.error(f"unknown program {unknown[0]}; choose from {', '.join(registry)}")

    configure_libraries()
    out: Path = args.out
    out.mkdir(parents=True, exist_ok=True)
    names = args.names or [n for n, p in registry.items() if p.optimise or not args.optimised]
    failed = []
    for name in names:
        start = time.time()
        try:
            emit(out, name, registry[name], args.optimised)
            print(f"ok {name} {time.time() - start:.0f}s", flush=True)
        except Exception:
            failed.append(name)
            print(f"FAILED {name}\n{traceback.format_exc(limit=-4)}", flush=True)
        jax.clear_caches()
    if failed:
        sys.exit("failed: " + " ".join(failed))
    return out
