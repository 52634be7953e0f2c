filegroup(
    name = "examples",
    srcs = glob([
        "*.hlo",
        "*.mlir",
    ]),
    visibility = ["//test:__pkg__"],
)
