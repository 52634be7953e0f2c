load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:defs.bzl", "COPTS")

package(default_visibility = ["//visibility:public"])

cc_binary(
    name = "mhlo-ext-opt",
    srcs = glob(["opt/*"]),
    copts = COPTS,
    deps = ["//:mhlo_ext"],
)

cc_binary(
    name = "libMhloExtPlugin.so",
    srcs = ["Plugin.cpp"],
    additional_linker_inputs = ["plugin.lds"],
    copts = COPTS,
    linkopts = ["-Wl,--version-script=$(location plugin.lds)"],
    linkshared = True,
    deps = [
        "//lib/Stablehlo",
        "//lib/Transforms",
    ],
)
