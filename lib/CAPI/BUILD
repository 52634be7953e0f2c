load("//bazel:defs.bzl", "project_library")

project_library(
    name = "CAPI",
    visibility = ["//:__pkg__"],
    deps = [
        "//include:CAPI",
        "//include:Version",
        "//lib/Hlo",
        "//lib/Stablehlo",
        "//lib/Transforms",
        "//mhlo_ext:c_passes",
    ],
)
