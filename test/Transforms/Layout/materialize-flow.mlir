// RUN: mhlo-ext-opt %s -xla-layout-assign -xla-layout-materialize | mhlo-ext-opt | FileCheck %s --implicit-check-not=mhlo_ext --implicit-check-not=stablehlo.transpose

// CHECK-LABEL: func @cancelling
// CHECK-NEXT:    stablehlo.negate {{.*}} tensor<2x3x4xf32>
func.func @cancelling(%x: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %0 = stablehlo.transpose %x, dims = [2, 0, 1] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  %1 = stablehlo.negate %0 : tensor<4x2x3xf32>
  %2 = stablehlo.transpose %1, dims = [1, 2, 0] : (tensor<4x2x3xf32>) -> tensor<2x3x4xf32>
  return %2 : tensor<2x3x4xf32>
}

// The loop, the branches and the callee all work on the argument as it comes.
// CHECK-LABEL: func @through_control_flow
// CHECK-NEXT:    stablehlo.while{{.*}} tensor<2x3xf32>
// CHECK:           call @step({{.*}} (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK:         stablehlo.if
// CHECK:           stablehlo.abs {{.*}} tensor<2x3xf32>
// CHECK:         stablehlo.case
// CHECK:           stablehlo.sine {{.*}} tensor<2x3xf32>
// CHECK:       func private @step(%{{.+}}: tensor<2x3xf32>) -> tensor<2x3xf32>
func.func @through_control_flow(%x: tensor<2x3xf32>, %go: tensor<i1>, %i: tensor<i32>) -> tensor<2x3xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.while(%s = %0) : tensor<3x2xf32>
  cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %next = func.call @step(%s) : (tensor<3x2xf32>) -> tensor<3x2xf32>
    stablehlo.return %next : tensor<3x2xf32>
  }
  %2 = "stablehlo.if"(%go) ({
    %a = stablehlo.abs %1 : tensor<3x2xf32>
    stablehlo.return %a : tensor<3x2xf32>
  }, {
    stablehlo.return %0 : tensor<3x2xf32>
  }) : (tensor<i1>) -> tensor<3x2xf32>
  %3 = "stablehlo.case"(%i) ({
    %a = stablehlo.sine %2 : tensor<3x2xf32>
    stablehlo.return %a : tensor<3x2xf32>
  }) : (tensor<i32>) -> tensor<3x2xf32>
  %4 = stablehlo.transpose %3, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}
func.func private @step(%v: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.negate %v : tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}
