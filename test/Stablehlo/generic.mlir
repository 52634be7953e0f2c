// The short forms stand for the same attributes as the real dialects' do.
// RUN: mhlo-ext-opt %s --mlir-print-op-generic | FileCheck %s

// CHECK: "sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "mesh"}>
sdy.mesh @mesh = <["x"=2]>

func.func @main(%x: tensor<4xf32>, %s: tensor<f32>) {
  // CHECK: compare_type = #stablehlo<comparison_type FLOAT>, comparison_direction = #stablehlo<comparison_direction LT>
  %0 = stablehlo.compare LT, %x, %x, FLOAT : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  // CHECK:      #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>
  // CHECK-SAME: precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision DEFAULT>]
  %1 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0], precision = [HIGH, DEFAULT] : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  // CHECK: limit_indices = array<i64: 4>, start_indices = array<i64: 1>, strides = array<i64: 2>
  %2 = stablehlo.slice %x [1:4:2] : (tensor<4xf32>) -> tensor<2xf32>
  // CHECK: exponent_bits = 5 : i32, mantissa_bits = 10 : i32
  %3 = stablehlo.reduce_precision %x, format = e5m10 : tensor<4xf32>
  // CHECK:      "stablehlo.reduce"
  // CHECK-NEXT: ^{{.+}}(%[[A:.+]]: tensor<f32>, %[[B:.+]]: tensor<f32>):
  // CHECK-NEXT:   %[[SUM:.+]] = "stablehlo.add"(%[[A]], %[[B]])
  // CHECK-NEXT:   "stablehlo.return"(%[[SUM]])
  %4 = stablehlo.reduce(%x init: %s) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  // Each pair of the short form is an accumulator and an element.
  // CHECK:      "stablehlo.reduce"
  // CHECK-NEXT: ^{{.+}}(%{{.+}}: tensor<f32>, %[[B:.+]]: tensor<f32>, %[[C:.+]]: tensor<f32>, %{{.+}}: tensor<f32>):
  // CHECK-NEXT:   "stablehlo.return"(%[[B]], %[[C]])
  %5:2 = stablehlo.reduce(%x init: %s), (%x init: %s) across dimensions = [0] : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
   reducer(%a: tensor<f32>, %c: tensor<f32>) (%b: tensor<f32>, %d: tensor<f32>) {
    stablehlo.return %b, %c : tensor<f32>, tensor<f32>
  }
  // CHECK: sharding = #sdy.sharding<@mesh, [{"x"}]>
  %6 = sdy.sharding_constraint %x <@mesh, [{"x"}]> : tensor<4xf32>
  // CHECK: "stablehlo.future"(%{{.+}}) <{mode = #stablehlo<future FAST>}> : (tensor<4xf32>) -> !stablehlo.future<4>
  %7 = "stablehlo.future"(%x) <{mode = #stablehlo<future FAST>}> : (tensor<4xf32>) -> !stablehlo.future<4>
  return
}
