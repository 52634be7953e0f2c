"""Sets -xla-layout-assign's moved bytes and time beside XLA's. Usage: layouts.py DIR..."""

import json
import math
import statistics
import sys
import tempfile
from pathlib import Path

from peaks import flat_form, uncompiled_programs, xla
from timing import our_pass_seconds, run_driver, xla_pass_seconds

# Not compared: XLA aborts on the first, and the others have FFTs or dynamic shapes.
LEFT_OUT = ["pipeline", "spectral", "resnet18"]
ORDERS = ["nhwc", "nchw"]
ALGORITHMS = ["propagate", "search"]
# On smaller programs, a pass's fixed costs would decide the mean of the times.
LARGE_INSTRUCTIONS = 10_000
HEADINGS = [
    *(f"{order} / {peer}" for peer in ("XLA", "bound") for order in ORDERS),
    *(f"{algorithm} time" for algorithm in ALGORITHMS),
]


def our_target(order: str) -> str:
    return f"row-major=dot conv={order}"


def xla_target(order: str) -> list[str]:
    return ["--pin=dot", f"--conv={order}"]


def ratio(ours: int, theirs: int) -> float:
    """NaN if ours is zero, which would zero any mean."""
    return ours / max(theirs, 1) if ours else math.nan


def byte_ratios(flat: Path, order: str) -> tuple[float, float]:
    """Over XLA's bytes and over our bound. Exits unless XLA accepts the output."""
    output, report_file = flat.with_suffix(".ours.hlo"), flat.with_suffix(".json")
    flag = f"-xla-layout-assign={our_target(order)} report={report_file}"
    run_driver(flat, flag, "--emit-hlo", "-o", output)
    xla("same", output, f"--as={flat}")
    ours = xla("moves", output, *xla_target(order))["moved_bytes"]
    theirs = xla("layout", flat, *xla_target(order))["moved_bytes"]
    report = json.loads(report_file.read_text())
    return ratio(ours, theirs), ratio(report["moved_bytes"], report["lower_bound_bytes"])


def time_ratios(flat: Path) -> list[float]:
    order = ORDERS[0]
    theirs = xla_pass_seconds(flat, "layout", *xla_target(order))
    pipelines = (f"xla-layout-assign{{algorithm={a} {our_target(order)}}}" for a in ALGORITHMS)
    return [our_pass_seconds(flat, pipeline) / theirs for pipeline in pipelines]


def print_row(label: str, instructions: str, row: list[float]) -> None:
    print(f"{label:44}{instructions:>12}" + "".join(f"{r:15.3f}" for r in row), flush=True)


def means(rows: list[list[float]]) -> list[float]:
    columns = ([r for r in column if not math.isnan(r)] for column in zip(*rows, strict=True))
    return [statistics.geometric_mean(column) if column else math.nan for column in columns]


def main() -> None:
    programs = [
        path
        for path in uncompiled_programs(sys.argv[1:])
        if not any(word in path.name for word in LEFT_OUT)
    ]
    if not programs:
        sys.exit("no .hlo file found; ./dev corpus DIR writes some")
    title = f"layouts, times over XLA with {ORDERS[0]}"
    print(f"{title:44}{'instructions':>12}" + "".join(f"{heading:>15}" for heading in HEADINGS))
    moved, large_times = [], []
    for program in programs:
        with tempfile.TemporaryDirectory() as scratch:
            flat = flat_form(program, Path(scratch))
            instructions = xla("verify", flat)["instructions"]
            over_xla, over_bound = zip(*(byte_ratios(flat, order) for order in ORDERS), strict=True)
            times = time_ratios(flat)
        moved.append([*over_xla, *over_bound])
        if instructions > LARGE_INSTRUCTIONS:
            large_times.append(times)
        print_row(program.name, f"{instructions:,}", moved[-1] + times)
    print_row("geometric mean", "", means(moved) + means(large_times))
    print(
        f"The mean of the times is over the programs above {LARGE_INSTRUCTIONS:,} instructions: "
        f"{len(large_times)} of {len(programs)}."
    )


if __name__ == "__main__":
    main()
