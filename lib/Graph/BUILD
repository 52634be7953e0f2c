load("//bazel:defs.bzl", "project_library")

project_library(
    name = "Graph",
    visibility = ["//lib/Transforms:__pkg__"],
    deps = [
        "//lib/Semantics",
        "//lib/Solvers",
    ],
)
