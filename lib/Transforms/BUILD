load("//bazel:defs.bzl", "project_library")

project_library(
    name = "Transforms",
    visibility = [
        "//:__pkg__",
        "//test:__subpackages__",
        "//tools:__pkg__",
    ],
    deps = [
        "//include:Transforms",
        "//lib/Semantics",
        "//lib/Solvers",
        "//mhlo_ext:passes",
    ],
)
