workspace(name = "mhlo_ext")

load("//bazel:mlir.bzl", "mlir_repository")

mlir_repository(name = "mlir")
