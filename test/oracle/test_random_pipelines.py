"""Random programs keep their results through random sequences of passes."""

import os
import random

import pytest

from random_programs import random_program

SEEDS = range(int(os.environ.get("MHLO_EXT_PIPELINE_SEEDS", "12")))

# Each leaves a program that any other can take.
STEPS = [
    ["--xla-inline"],
    ["--xla-expand-implicit-broadcasts"],
    ["--xla-domain-isolate", "--cse", "--xla-domain-verify", "--xla-domain-remove"],
    ["--xla-layout-assign", "--xla-layout-verify"],
    ["--xla-layout-assign=algorithm=propagate row-major=reduce", "--xla-layout-verify"],
    ["--xla-layout-assign", "--xla-layout-materialize"],
    ["--xla-memory-schedule"],
    ["--xla-memory-schedule=algorithm=bfs"],
    ["--xla-rematerialize=max-extra-flops=50%"],
    ["--xla-optimize=target=cpu"],
]


def random_flags(seed: int) -> list[str]:
    return [flag for step in random.Random(seed).choices(STEPS, k=4) for flag in step]


@pytest.mark.parametrize("seed", SEEDS)
def test_results_are_the_same_to_xla_with_threads_and_without(seed, driver, xla, tmp_path):
    program = tmp_path / "random.hlo"
    program.write_text(random_program(seed))
    xla.check("verify", program)
    output = driver.to_hlo(program, *random_flags(seed))
    xla.check("verify", output)
    assert xla.check("run", output)["result_hash"] == xla.check("run", program)["result_hash"]
    alone = driver.to_hlo(program, *random_flags(seed), "--mlir-disable-threading")
    assert alone.read_text() == output.read_text()
