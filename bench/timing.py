"""What the benchmarks share: running a tool that prints JSON, and summing up ratios."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

RUNS = 5


def run_json(command: list[str | Path]) -> Any:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr[:2000]}")
    return json.loads(result.stdout)


def best_seconds(command: list[str | Path], key: str) -> float:
    """The lowest value of `key` over several runs."""
    return min(float(run_json(command)[key]) for _ in range(RUNS))


def our_pass_seconds(program: Path, pipeline: str) -> float:
    return best_seconds([os.environ["TIME_PASS"], program, pipeline], "pass_seconds")


def xla_pass_seconds(program: Path, command: str, *options: str) -> float:
    return best_seconds([os.environ["XLA_REF"], command, program, *options], "pass_seconds")


def run_driver(*arguments: str | Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of one whole run."""
    start = time.perf_counter()
    process = subprocess.Popen([os.environ["MHLO_EXT_OPT"], *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"mhlo-ext-opt failed on {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def mean_ratio(pairs: Iterable[tuple[float, float]]) -> float:
    return statistics.geometric_mean(ours / theirs for ours, theirs in pairs)
