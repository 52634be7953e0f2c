// RUN: echo '{"version": 1, "ops": {"acme.blur": {"operands": ["column-major"], "results": ["row-major"]}}}' > %t.json
// RUN: mhlo-ext-opt %s --allow-unregistered-dialect -xla-layout-assign=target=%t.json | FileCheck %s --implicit-check-not=mhlo_ext.copy

// The target binds one op, and the other stays as written.
// CHECK:      %[[COLUMNS:.+]] = mhlo_ext.copy %[[X:[^ ]+]] {{.*}}"{0,1}"
// CHECK-NEXT: "acme.blur"(%[[COLUMNS]]) :
// CHECK-NEXT: "acme.sharpen"(%[[X]]) :
func.func @main(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %0 = "acme.blur"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "acme.sharpen"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0, %1 : tensor<2x3xf32>, tensor<2x3xf32>
}
