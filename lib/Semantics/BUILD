load("//bazel:defs.bzl", "project_library")

project_library(
    name = "Semantics",
    visibility = ["//lib/Transforms:__pkg__"],
    deps = ["//lib/IR"],
)
