// RUN: not mhlo-ext-opt %s 2>&1 | FileCheck %s
// RUN: not mlir-opt --load-dialect-plugin=%plugin %s 2>&1 | FileCheck %s

// This sample is one op, with the dialect's version byte changed.
// RUN: not mhlo-ext-opt %S/Inputs/version-99.mlirbc 2>&1 | FileCheck %s

// CHECK: error: {{.*}}has format version 99, but this mhlo_ext reads up to 1
module attributes {mhlo_ext.version = 99} {
}
