filegroup(
    name = "reference",
    srcs = glob(["reference/*.md"]),
    visibility = ["//test:__pkg__"],
)
