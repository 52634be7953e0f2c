load("//bazel:defs.bzl", "project_library")

project_library(
    name = "Solvers",
    visibility = [
        "//:__pkg__",
        "//lib/Graph:__pkg__",
        "//lib/Semantics:__pkg__",
        "//lib/Transforms:__pkg__",
        "//test/unit:__pkg__",
    ],
    deps = [
        "//include:Solvers",
        "@mlir//:llvm",
    ],
)
