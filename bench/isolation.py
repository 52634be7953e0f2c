"""Times -xla-domain-isolate beside XLA's isolator. Usage: isolation.py DIR..."""

import sys
from pathlib import Path

from timing import mean_ratio, our_pass_seconds, xla_pass_seconds


def main() -> None:
    programs = [
        path
        for directory in sys.argv[1:]
        for path in sorted(Path(directory).rglob("*.hlo"))
        if "sharding={" in path.read_text()
    ]
    if not programs:
        sys.exit("no sharded .hlo file found; ./dev corpus DIR writes some")
    print(f"{'isolation':44} {'ours ms':>9} {'XLA ms':>9} {'ratio':>6}")
    times = []
    for program in programs:
        ours = our_pass_seconds(program, "xla-domain-isolate")
        theirs = xla_pass_seconds(program, "isolate")
        times.append((ours, theirs))
        print(f"{program.name:44} {ours * 1e3:9.2f} {theirs * 1e3:9.2f} {ours / theirs:6.2f}")
    print(f"{'geometric mean':64} {mean_ratio(times):6.2f}")


if __name__ == "__main__":
    main()
