"""Exposes an installed MLIR as a Bazel repository."""

_TOOLS = [
    "FileCheck",
    "count",
    "lit",
    "mlir-opt",
    "mlir-runner",
    "mlir-tblgen",
    "not",
    "split-file",
]

_BUILD = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]))

filegroup(name = "tools", srcs = glob(["bin/*"]))

alias(name = "mlir-tblgen", actual = "bin/mlir-tblgen")

filegroup(name = "td_files", srcs = glob(["include/mlir/**/*.td"]))

cc_library(
    name = "llvm",
    hdrs = glob(["include/llvm*/**/*." + e for e in ["h", "inc", "def"]]),
    includes = ["include"],
    linkopts = ["-L{lib}", "-Wl,-rpath,{lib}", "-lLLVM"],
)

cc_library(
    name = "mlir",
    hdrs = glob(["include/mlir*/**/*." + e for e in ["h", "inc"]]),
    linkopts = ["-L{lib}", "-lMLIR"],
    deps = [":llvm"],
)
"""

def _mlir_repository(ctx):
    llvm_config = ctx.os.environ.get("LLVM_CONFIG", "llvm-config-22")
    result = ctx.execute([llvm_config, "--includedir", "--libdir", "--bindir"])
    if result.return_code != 0:
        fail("cannot run %s: install MLIR 22 (./dev does), or set LLVM_CONFIG" % llvm_config)
    include, lib, bin = result.stdout.splitlines()
    for directory in ["llvm", "llvm-c", "mlir", "mlir-c"]:
        ctx.symlink(include + "/" + directory, "include/" + directory)
    for tool in _TOOLS:
        if ctx.path(bin + "/" + tool).exists:
            ctx.symlink(bin + "/" + tool, "bin/" + tool)
    ctx.file("BUILD", _BUILD.format(lib = lib))

mlir_repository = repository_rule(
    implementation = _mlir_repository,
    environ = ["LLVM_CONFIG"],
    local = True,
    doc = "The MLIR that $LLVM_CONFIG, or else llvm-config-22, belongs to.",
)
