load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "without-passes",
    srcs = ["WithoutPasses.cpp"],
    deps = ["@mhlo_ext"],
)
