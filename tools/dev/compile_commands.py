"""Prints a compilation database. Usage: compile_commands.py ROOT FLAG... < FILES"""

import json
import sys


def describe(file: str, root: str, flags: list[str]) -> dict[str, object]:
    compiler = ["clang-22"] if file.endswith(".c") else ["clang++-22", "-std=c++17"]
    return {"directory": root, "file": file, "arguments": [*compiler, *flags, "-c", file]}


if __name__ == "__main__":
    files = sys.stdin.read().splitlines()
    print(json.dumps([describe(file, sys.argv[1], sys.argv[2:]) for file in files], indent=1))
