load("//bazel:defs.bzl", "project_library")

project_library(
    name = "Transforms",
    textual_hdrs = ["Viewer.inc"],
    visibility = [
        "//:__pkg__",
        "//lib/CAPI:__pkg__",
        "//test:__subpackages__",
        "//tools:__pkg__",
    ],
    deps = [
        "//include:Transforms",
        "//lib/Graph",
        "//lib/Hlo",
        "//lib/Semantics",
        "//lib/Solvers",
        "//mhlo_ext:passes",
    ],
)

# The viewer's bytes, as string literals.
genrule(
    name = "embed_viewer",
    srcs = ["//viewer:bundle"],
    outs = ["Viewer.inc"],
    cmd = r"""cat /dev/null $(SRCS) | od -An -v -to1 | sed 's/ /\\/g; s/.*/"&"/' > $@""",
)
