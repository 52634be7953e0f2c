// RUN: mhlo-ext-opt %s --split-input-file -xla-expand-implicit-broadcasts --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @location_and_device
func.func @location_and_device(%x: tensor<2x3xf32>, %b: tensor<1x3xf32>) -> tensor<2x3xf32> {
  // CHECK:      stablehlo.reshape {{.*}}{mhlo.sharding = "{maximal device=2}"}{{.*}} loc("bias")
  // CHECK-NEXT: stablehlo.broadcast_in_dim {{.*}}{mhlo.sharding = "{maximal device=2}"}{{.*}} loc("bias")
  // CHECK-NEXT: stablehlo.add {{.*}}{mhlo.sharding = "{maximal device=5}"}{{.*}} loc("sum")
  %0 = stablehlo.negate %b {mhlo.sharding = "{maximal device=2}"} : tensor<1x3xf32> loc("bias")
  %1 = chlo.broadcast_add %x, %0 {mhlo.sharding = "{maximal device=5}"} : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32> loc("sum")
  return %1 : tensor<2x3xf32>
}

// -----

// CHECK-LABEL: func @tiles_gain_a_dimension
func.func @tiles_gain_a_dimension(%x: tensor<2x6xf32>, %b: tensor<6xf32> {mhlo.sharding = "{devices=[2]1,0}"}) -> tensor<2x6xf32> {
  // CHECK: stablehlo.broadcast_in_dim {{.*}}{mhlo.sharding = "{devices=[1,2]1,0}"}
  %0 = chlo.broadcast_add %x, %b : (tensor<2x6xf32>, tensor<6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

sdy.mesh @grid = <["a"=2, "b"=2]>

// CHECK-LABEL: func @shardy_stays_shardy
func.func @shardy_stays_shardy(%x: tensor<3x4x6xf32>, %b: tensor<1x6xf32> {sdy.sharding = #sdy.sharding<@grid, [{}, {"b"}]>}) -> tensor<3x4x6xf32> {
  // CHECK:      stablehlo.reshape {{.*}}#sdy.sharding_per_value<[<@grid, [{"b"}]>]>
  // CHECK-NEXT: stablehlo.broadcast_in_dim {{.*}}#sdy.sharding_per_value<[<@grid, [{}, {}, {"b"}]>]>
  %0 = chlo.broadcast_add %x, %b : (tensor<3x4x6xf32>, tensor<1x6xf32>) -> tensor<3x4x6xf32>
  return %0 : tensor<3x4x6xf32>
}

// CHECK-LABEL: func @replicated_shardy_scalar
func.func @replicated_shardy_scalar(%x: tensor<4x6xf32>, %k: tensor<f32> {sdy.sharding = #sdy.sharding<@grid, []>}) -> tensor<4x6xf32> {
  // CHECK: stablehlo.broadcast_in_dim {{.*}}#sdy.sharding_per_value<[<@grid, [{}, {}]>]>
  %0 = chlo.broadcast_add %x, %k : (tensor<4x6xf32>, tensor<f32>) -> tensor<4x6xf32>
  return %0 : tensor<4x6xf32>
}
