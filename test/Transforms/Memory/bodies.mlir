// RUN: mhlo-ext-opt %s -xla-memory-schedule | FileCheck %s

sdy.mesh @line = <["a"=2]>

// Each large array is consumed before the next is made, however deep the region.
// CHECK-LABEL: func @main
// CHECK:      stablehlo.case
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: stablehlo.custom_call @shrink
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: stablehlo.custom_call @shrink
func.func @main(%x: tensor<8xf32>, %i: tensor<i32>) -> tensor<8xf32> {
  %0 = sdy.manual_computation(%x, %i) in_shardings=[<@line, [{"a"}]>, <@line, []>] out_shardings=[<@line, [{"a"}]>] manual_axes={"a"} (%part: tensor<4xf32>, %index: tensor<i32>) {
    %1 = "stablehlo.case"(%index) ({
      %a = stablehlo.broadcast_in_dim %part, dims = [0] : (tensor<4xf32>) -> tensor<4x64xf32>
      %b = stablehlo.broadcast_in_dim %part, dims = [1] : (tensor<4xf32>) -> tensor<64x4xf32>
      %c = stablehlo.custom_call @shrink(%a) : (tensor<4x64xf32>) -> tensor<4xf32>
      %d:2 = stablehlo.custom_call @shrink(%b) : (tensor<64x4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
      %e = stablehlo.clamp %d#0, %c, %d#1 : tensor<4xf32>
      stablehlo.return %e : tensor<4xf32>
    }) : (tensor<i32>) -> tensor<4xf32>
    sdy.return %1 : tensor<4xf32>
  } : (tensor<8xf32>, tensor<i32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
