"""Shows how the domain passes grow with a tuple of n differently sharded elements."""

import os
import tempfile
from pathlib import Path

from timing import our_pass_seconds, run_driver, xla_pass_seconds

SIZES = [1_000, 10_000, 100_000]
# XLA copies the tuple's shape into each of its domains, so it is quadratic.
LARGEST_FOR_XLA = 1_000


def wide_tuple(size: int) -> str:
    """Each element is made on its own device, put in one tuple and taken out again."""
    shardings = [f"{{maximal device={i}}}" for i in range(size)]
    lines = [
        *(f"p{i} = f32[4] parameter({i}), sharding={s}" for i, s in enumerate(shardings)),
        f"t = ({', '.join(['f32[4]'] * size)}) tuple({', '.join(f'p{i}' for i in range(size))}), "
        f"sharding={{{', '.join(shardings)}}}",
        *(
            f"e{i} = f32[4] get-tuple-element(t), index={i}, sharding={s}"
            for i, s in enumerate(shardings)
        ),
    ]
    return "HloModule wide\nENTRY main {\n" + "\n".join(lines) + "\n}\n"


def main() -> None:
    print(
        f"{'wide tuple':10} {'isolate, print':>26} {'read, verify, remove':>22} {'pass / XLA':>11}"
    )
    with tempfile.TemporaryDirectory() as directory:
        program, isolated = Path(directory, "wide.hlo"), Path(directory, "wide.mlir")
        for size in SIZES:
            program.write_text(wide_tuple(size))
            seconds, megabytes = run_driver(program, "-xla-domain-isolate", "-o", isolated)
            text = isolated.stat().st_size / 2**20
            row = f"{size:10,} {seconds:5.2f} s {megabytes:4.0f} MB {text:4.1f} MB text"
            seconds, megabytes = run_driver(
                isolated, "-xla-domain-verify", "-xla-domain-remove", "-o", os.devnull
            )
            row += f" {seconds:10.2f} s {megabytes:4.0f} MB"
            if size <= LARGEST_FOR_XLA:
                ours = our_pass_seconds(program, "xla-domain-isolate")
                row += f" {ours / xla_pass_seconds(program, 'isolate'):11.3f}"
            print(row)


if __name__ == "__main__":
    main()
