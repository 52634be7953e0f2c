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
        "Stablehlo",
        "Transforms",
    ]
]
