load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:defs.bzl", "COPTS")

cc_binary(
    name = "list-tiles",
    srcs = ["ListTiles.cpp"],
    copts = COPTS,
    deps = ["//:mhlo_ext"],
)
