load("//bazel:defs.bzl", "project_library")

project_library(
    name = "Semantics",
    visibility = [
        "//:__pkg__",
        "//lib/Graph:__pkg__",
        "//lib/Transforms:__pkg__",
    ],
    deps = [
        "//include:Semantics",
        "//lib/IR",
        "//lib/Solvers",
        "//mhlo_ext:array_op_interface",
    ],
)
