// RUN: mhlo-ext-opt %s --split-input-file -xla-domain-isolate -cse -canonicalize -xla-expand-implicit-broadcasts -xla-domain-remove | FileCheck %s --implicit-check-not=mhlo_ext

// CHECK-LABEL: func @op_made_between_fences_gets_their_side
func.func @op_made_between_fences_gets_their_side(%x: tensor<4xf32>, %k: tensor<f32>) -> tensor<4xf32> {
  // CHECK-NEXT: stablehlo.broadcast_in_dim {{.*}}{mhlo.sharding = "{maximal device=1}"}
  %0 = chlo.broadcast_add %x, %k {mhlo.sharding = "{maximal device=1}"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func @folding_stops_at_a_fence
func.func @folding_stops_at_a_fence(%x: tensor<4xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: %[[ONCE:.+]] = arith.negf %{{.+}} {mhlo.sharding = "{maximal device=1}"}
  // CHECK-NEXT: arith.negf %[[ONCE]] {mhlo.sharding = "{maximal device=2}"}
  %0 = arith.negf %x {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
  %1 = arith.negf %0 {mhlo.sharding = "{maximal device=2}"} : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

sdy.mesh @line = <["a"=2]>

// CHECK-LABEL: func @shardy_program_gets_shardy_attributes
func.func @shardy_program_gets_shardy_attributes(%x: tensor<4xf32>, %k: tensor<f32>) -> tensor<4xf32> {
  // CHECK-NEXT: stablehlo.broadcast_in_dim {{.*}}{sdy.sharding = #sdy.sharding_per_value<[<@line, [{"a"}]>]>}
  %0 = chlo.broadcast_add %x, %k {sdy.sharding = #sdy.sharding_per_value<[<@line, [{"a"}]>]>} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
