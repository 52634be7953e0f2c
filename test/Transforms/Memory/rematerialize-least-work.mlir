// Two arrays of 4000 bytes wait while %b is live, for a peak of 13280. One
// copy lowers that to %r and its operands, 9680.

// RUN: mhlo-ext-opt %s -xla-rematerialize='limit=9680 max-extra-flops=200% report=-' | FileCheck %s

// CHECK:      "peak_bytes": 9680,
// CHECK-NEXT: "input_order_peak_bytes": 13280,
// CHECK:      "added_flops": 0,
// CHECK:      func @main
// CHECK:      %[[DOT:.+]] = stablehlo.dot_general
// CHECK-NOT:  stablehlo.dot_general
// CHECK:      stablehlo.custom_call @grow
// CHECK-NEXT: stablehlo.custom_call @shrink
// CHECK-NEXT: %[[COPY:.+]] = stablehlo.broadcast_in_dim
// CHECK-NEXT: stablehlo.custom_call @last(%[[DOT]], %[[COPY]],
func.func @main(%p: tensor<100x2xf32>, %q: tensor<2x10xf32>) -> tensor<100xf32> {
  %dot = stablehlo.dot_general %p, %q, contracting_dims = [1] x [0] : (tensor<100x2xf32>, tensor<2x10xf32>) -> tensor<100x10xf32>
  %wide = stablehlo.broadcast_in_dim %p, dims = [0, 1] : (tensor<100x2xf32>) -> tensor<100x2x5xf32>
  %s = stablehlo.custom_call @first(%dot, %wide) : (tensor<100x10xf32>, tensor<100x2x5xf32>) -> tensor<100xf32>
  %b = stablehlo.custom_call @grow(%s) : (tensor<100xf32>) -> tensor<1000xf32>
  %t = stablehlo.custom_call @shrink(%b) : (tensor<1000xf32>) -> tensor<100xf32>
  %r = stablehlo.custom_call @last(%dot, %wide, %t) : (tensor<100x10xf32>, tensor<100x2x5xf32>, tensor<100xf32>) -> tensor<100xf32>
  return %r : tensor<100xf32>
}
