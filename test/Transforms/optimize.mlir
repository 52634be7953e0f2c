// RUN: mhlo-ext-opt %s -xla-optimize | mhlo-ext-opt | FileCheck %s --implicit-check-not=mhlo_ext --implicit-check-not=chlo.
// RUN: mlir-opt --load-dialect-plugin=%plugin %s -xla-optimize | FileCheck %s --implicit-check-not=mhlo_ext --implicit-check-not=chlo.

// A row-major StableHLO program comes back as nothing but StableHLO.
// CHECK-LABEL: func @main
// CHECK-SAME:    (%[[X:[^:]+]]:
// CHECK-NEXT:    %[[BIAS:.+]] = stablehlo.broadcast_in_dim
// CHECK-NEXT:    %[[SUM:.+]] = stablehlo.add %[[X]], %[[BIAS]]
// CHECK-NEXT:    sdy.sharding_constraint %[[SUM]] <@line, [{}, {"a"}]>
// CHECK-NOT:   func.func
sdy.mesh @line = <["a"=2]>
func.func @main(%x: tensor<4x6xf32> {sdy.sharding = #sdy.sharding<@line, [{"a"}, {}]>}, %b: tensor<6xf32>) -> tensor<4x6xf32> {
  %0 = call @shift(%x, %b) : (tensor<4x6xf32>, tensor<6xf32>) -> tensor<4x6xf32>
  %1 = sdy.sharding_constraint %0 <@line, [{}, {"a"}]> : tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}
func.func private @shift(%x: tensor<4x6xf32>, %b: tensor<6xf32>) -> tensor<4x6xf32> {
  %0 = chlo.broadcast_add %x, %b : (tensor<4x6xf32>, tensor<6xf32>) -> tensor<4x6xf32>
  return %0 : tensor<4x6xf32>
}
