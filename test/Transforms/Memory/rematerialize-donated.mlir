// RUN: mhlo-ext-opt %s -xla-rematerialize | FileCheck %s

// A copy of %a would read %p after %new has overwritten it.
// CHECK:     stablehlo.broadcast_in_dim
// CHECK:     stablehlo.add
// CHECK-NOT: stablehlo.broadcast_in_dim
func.func @main(%p: tensor<100xf32> {tf.aliasing_output = 0 : i32}) -> (tensor<100xf32>, tensor<100xf32>) {
  %a = stablehlo.broadcast_in_dim %p, dims = [0] : (tensor<100xf32>) -> tensor<100x10xf32>
  %s = stablehlo.custom_call @use(%a) : (tensor<100x10xf32>) -> tensor<100xf32>
  %new = stablehlo.add %p, %s : tensor<100xf32>
  %b = stablehlo.custom_call @grow(%new) : (tensor<100xf32>) -> tensor<1000xf32>
  %t = stablehlo.custom_call @shrink(%b) : (tensor<1000xf32>) -> tensor<100xf32>
  %r = stablehlo.custom_call @use(%a, %t) : (tensor<100x10xf32>, tensor<100xf32>) -> tensor<100xf32>
  return %new, %r : tensor<100xf32>, tensor<100xf32>
}
