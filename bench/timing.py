"""What the benchmarks share: running a tool that prints JSON, and summing up ratios."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterable
from pathlib import Path

RUNS = 5


def best_seconds(command: list[str | Path], key: str) -> float:
    """The lowest value of `key` over several runs."""
    return min(
        float(json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[key])
        for _ in range(RUNS)
    )


def our_pass_seconds(program: Path, pipeline: str) -> float:
    return best_seconds([os.environ["TIME_PASS"], program, pipeline], "pass_seconds")


def xla_pass_seconds(program: Path, command: str) -> float:
    return best_seconds([os.environ["XLA_REF"], command, program], "pass_seconds")


def mean_ratio(pairs: Iterable[tuple[float, float]]) -> float:
    return statistics.geometric_mean(ours / theirs for ours, theirs in pairs)
