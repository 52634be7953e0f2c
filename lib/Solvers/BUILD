load("//bazel:defs.bzl", "project_library")

project_library(
    name = "Solvers",
    visibility = [
        "//lib/Graph:__pkg__",
        "//lib/Transforms:__pkg__",
        "//test/unit:__pkg__",
    ],
    deps = ["@mlir//:llvm"],
)
