// RUN: mhlo-ext-opt %s -split-input-file -xla-domain-isolate -cse -canonicalize -xla-domain-verify \
// RUN:   -xla-domain-remove | FileCheck %s --implicit-check-not=mhlo_ext
// Without the domains the constants do merge, so the checks below can fail.
// RUN: mhlo-ext-opt %s -split-input-file -canonicalize | not FileCheck %s

// CHECK-LABEL: func @one_constant_for_each_sharding
// CHECK-DAG:     %[[ON0:.+]] = arith.constant {mhlo.sharding = "{maximal device=0}"} dense<2
// CHECK-DAG:     %[[ON1:.+]] = arith.constant {mhlo.sharding = "{maximal device=1}"} dense<2
// CHECK-DAG:     %[[BARE:.+]] = arith.constant dense<2
// CHECK:         arith.subf %{{.+}}, %[[ON0]] {mhlo.sharding = "{maximal device=0}"}
// CHECK:         arith.subf %{{.+}}, %[[ON1]] {mhlo.sharding = "{maximal device=1}"}
// CHECK:         %[[LAST:.+]] = arith.subf %{{.+}}, %[[BARE]] :
// CHECK:         return %[[LAST]], %[[ON1]]
func.func @one_constant_for_each_sharding(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %on0 = arith.constant {mhlo.sharding = "{maximal device=0}"} dense<2.0> : tensor<4xf32>
  %on1 = arith.constant {mhlo.sharding = "{maximal device=1}"} dense<2.0> : tensor<4xf32>
  %bare = arith.constant dense<2.0> : tensor<4xf32>
  %a = arith.subf %x, %on0 {mhlo.sharding = "{maximal device=0}"} : tensor<4xf32>
  %b = arith.subf %a, %on1 {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
  %c = arith.subf %b, %bare : tensor<4xf32>
  return %c, %on1 : tensor<4xf32>, tensor<4xf32>
}

// -----

// Only the merged constant had the inner sharding in Shardy's spelling.
sdy.mesh @mesh = <["x"=2, "y"=4], device_ids=[7, 6, 5, 4, 3, 2, 1, 0]>

// CHECK-LABEL: func @across_a_loop
// CHECK-DAG:     %[[OUTER:.+]] = arith.constant {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>} dense<2
// CHECK-DAG:     %[[INNER:.+]] = arith.constant {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"y":(2)2, "x"}]>]>} dense<2
// CHECK:         arith.subf %{{.+}}, %[[OUTER]] :
// CHECK:         scf.for
// CHECK-NEXT:      arith.subf %{{.+}}, %[[INNER]] :
func.func @across_a_loop(%x: tensor<4xf32>, %n: index, %step: index) -> tensor<4xf32> {
  %zero = arith.constant 0 : index
  %outer = arith.constant {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>} dense<2.0> : tensor<4xf32>
  %start = arith.subf %x, %outer : tensor<4xf32>
  %end = scf.for %i = %zero to %n step %step iter_args(%state = %start) -> tensor<4xf32> {
    %inner = arith.constant {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"y":(2)2, "x"}]>]>} dense<2.0> : tensor<4xf32>
    %next = arith.subf %state, %inner : tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %end : tensor<4xf32>
}

// -----

// Folding makes one new constant for both regions, which must not join them.
// CHECK-LABEL: func @folded_in_two_regions
// CHECK-DAG:     %[[ON0:.+]] = arith.constant {mhlo.sharding = "{maximal device=0}"} dense<0>
// CHECK-DAG:     %[[ON1:.+]] = arith.constant {mhlo.sharding = "{maximal device=1}"} dense<0>
// CHECK:         arith.maxsi %{{.+}}, %[[ON0]] {mhlo.sharding = "{maximal device=0}"}
// CHECK:         arith.minsi %{{.+}}, %[[ON1]] {mhlo.sharding = "{maximal device=1}"}
func.func @folded_in_two_regions(%x: tensor<4xi32>) -> tensor<4xi32> {
  %zero0 = arith.xori %x, %x {mhlo.sharding = "{maximal device=0}"} : tensor<4xi32>
  %a = arith.maxsi %x, %zero0 {mhlo.sharding = "{maximal device=0}"} : tensor<4xi32>
  %zero1 = arith.xori %a, %a {mhlo.sharding = "{maximal device=1}"} : tensor<4xi32>
  %b = arith.minsi %a, %zero1 {mhlo.sharding = "{maximal device=1}"} : tensor<4xi32>
  return %b : tensor<4xi32>
}
