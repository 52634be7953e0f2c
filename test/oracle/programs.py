"""The programs under test: generated ones and examples/, or those of MHLO_EXT_CORPUS."""

import functools
import math
import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from cache import cached_directory

ROOT = Path(__file__).resolve().parents[2]
GENERATORS = ROOT / "tools" / "corpus"

# Quick to generate. Between them: both sharding forms, collectives, loops, convolutions,
# locations, dynamic shapes and elided constants.
COMPILED_MODELS = ["pipeline_shard_map_train_gspmd", "mobilenetv2_infer_debug", "spectral_ode_grad"]
MODELS = [
    *COMPILED_MODELS,
    "gpt2_tp_train_gspmd",
    "moe_shard_map_train_sdy",
    "resnet18_export_dynamic",
]

# XLA's evaluator is an interpreter, too slow for arrays much larger than this.
MAX_SMALL_ELEMENTS = 10_000


def generate(out: Path) -> None:
    for script, directory, arguments in [
        ("small.py", "small", []),
        ("models.py", "models", MODELS),
        ("models.py", "models", [*COMPILED_MODELS, "--optimised"]),
    ]:
        command = [sys.executable, "-B", GENERATORS / script, out / directory, *arguments]
        subprocess.run(command, check=True)


def default_directories() -> list[Path]:
    sources = [path.read_bytes() for path in sorted(GENERATORS.glob("*.py"))]
    versions = [metadata.version(name) for name in ("jax", "flax", "keras", "transformers")]
    selection = repr((versions, MODELS, COMPILED_MODELS)).encode()
    generated = cached_directory("corpus", [*sources, selection], generate)
    return [generated / "small", generated / "models", ROOT / "examples"]


def programs_in(directory: Path) -> list[Path]:
    return sorted([*directory.glob("*.hlo"), *directory.glob("*.mlir")])


@functools.cache
def all_programs() -> list[Path]:
    chosen = [Path(d).resolve() for d in os.environ.get("MHLO_EXT_CORPUS", "").split(":") if d]
    for directory in chosen:
        if not programs_in(directory):
            raise pytest.UsageError(f"MHLO_EXT_CORPUS: no .hlo or .mlir file in {directory}")
    return [path for d in chosen or default_directories() for path in programs_in(d)]


def program_id(program: Path) -> str:
    return f"{program.parent.name}/{program.name}"


def is_small(program: Path) -> bool:
    shapes = re.findall(r"(?:\w\[|tensor<)(\d+(?:[,x]\d+)*)", program.read_text())
    return all(math.prod(map(int, re.split("[,x]", s))) <= MAX_SMALL_ELEMENTS for s in set(shapes))


def is_sharded(program: Path) -> bool:
    return "sharding" in program.read_text()


def select(suffix: str) -> list[Path]:
    return [program for program in all_programs() if program.name.endswith(suffix)]


def for_each(programs: list[Path]) -> pytest.MarkDecorator:
    """Runs a test once for each program, as its `program` argument."""
    return pytest.mark.parametrize("program", programs, ids=program_id)
