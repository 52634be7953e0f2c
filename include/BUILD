load("@rules_cc//cc:defs.bzl", "cc_library")

# Each library exports its own folder of headers.
[
    cc_library(
        name = folder,
        hdrs = glob(["mhlo_ext/%s/*.h" % folder]),
        includes = ["."],
        visibility = ["//lib/%s:__pkg__" % folder],
    )
    for folder in [
        "Hlo",
        "IR",
        "Semantics",
        "Solvers",
        "Stablehlo",
        "Transforms",
    ]
]

cc_library(
    name = "CAPI",
    hdrs = glob(["mhlo_ext-c/*.h"]),
    includes = ["."],
    visibility = ["//lib/CAPI:__pkg__"],
)

cc_library(
    name = "Version",
    hdrs = ["mhlo_ext/Version.h"],
    includes = ["."],
    visibility = ["//:__subpackages__"],
)
