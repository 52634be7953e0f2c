"""Configures lit. Bazel runs it through run_lit.sh, which sets PATH and the plugin."""

import os
import sys

import lit.formats

config.name = "mhlo_ext"
config.test_format = lit.formats.ShTest()
config.suffixes = [".hlo", ".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.environ["TEST_TMPDIR"]
# Graphviz warns if the system's font cache is stale and it has nowhere to write a new one.
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
config.substitutions.append(("%plugin", os.environ["MHLO_EXT_PLUGIN"]))
config.substitutions.append(("%examples", os.environ["MHLO_EXT_EXAMPLES"]))
config.substitutions.append(("%python", sys.executable))
render = os.path.join(config.test_source_root, "Graph", "Inputs", "render.py")
config.substitutions.append(("%render", f"{sys.executable} {render}"))
if runtime := os.environ.get("MHLO_EXT_PRELOAD"):
    # mlir-opt unloads the plugin before the check, so what that keeps would seem to leak.
    command = f"env LD_PRELOAD={runtime} LSAN_OPTIONS=detect_leaks=0 mlir-opt"
    config.substitutions.append((r"(?<![\w/-])mlir-opt(?= )", command))
