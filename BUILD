load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_visibility = ["//visibility:public"])

# Everything that a compiler links: the dialect, HLO text, the stand-ins and the passes.
cc_library(
    name = "mhlo_ext",
    deps = [
        "//lib/Hlo",
        "//lib/IR",
        "//lib/Semantics",
        "//lib/Stablehlo",
        "//lib/Transforms",
    ],
)

cc_binary(
    name = "libMhloExt.so",
    linkopts = ["-Wl,-soname,libMhloExt.so"],
    linkshared = True,
    deps = [":mhlo_ext"],
)

exports_files(["README.md"])
