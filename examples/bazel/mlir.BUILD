# The four targets that mhlo_ext needs of an MLIR.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

alias(
    name = "mlir-tblgen",
    actual = "bin/mlir-tblgen",
)

filegroup(
    name = "td_files",
    srcs = glob(["include/mlir/**/*.td"]),
)

cc_library(
    name = "llvm",
    hdrs = glob(["include/llvm*/**"]),
    includes = ["include"],
    linkopts = [
        "-L/usr/lib/llvm-22/lib",
        "-Wl,-rpath,/usr/lib/llvm-22/lib",
        "-lLLVM",
    ],
)

cc_library(
    name = "mlir",
    hdrs = glob(["include/mlir*/**"]),
    linkopts = ["-lMLIR"],
    deps = [":llvm"],
)
