// RUN: mhlo-ext-opt %s -split-input-file -xla-domain-isolate -cse -canonicalize -xla-domain-remove \
// RUN:   | FileCheck %s --implicit-check-not=mhlo_ext

// CHECK-LABEL: func @loop_loses_its_invariant
// CHECK:         %{{.+}}:2 = scf.for
// CHECK:         } {mhlo.sharding = "{{[{][{]}}maximal device=0}, {maximal device=2}}"}
func.func @loop_loses_its_invariant(%x: tensor<4xf32>, %y: tensor<4xf32>, %from: index, %to: index, %step: index)
    -> (tensor<4xf32>, tensor<4xf32>) {
  %r:3 = scf.for %i = %from to %to step %step iter_args(%a = %x, %b = %y, %c = %y)
      -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
    %d = arith.negf %a {mhlo.sharding = "{maximal device=0}"} : tensor<4xf32>
    %e = arith.addf %c, %b {mhlo.sharding = "{maximal device=2}"} : tensor<4xf32>
    scf.yield %d, %b, %e : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
  } {mhlo.sharding = "{{maximal device=0}, {maximal device=1}, {maximal device=2}}"}
  return %r#0, %r#2 : tensor<4xf32>, tensor<4xf32>
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=2]>

// CHECK-LABEL: func @branch_loses_its_unused_result
// CHECK:         %{{[^:]+}} = scf.if
// CHECK:         } {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"y"}]>]>}
func.func @branch_loses_its_unused_result(%p: i1, %x: tensor<4xf32>) -> tensor<4xf32> {
  %r:2 = scf.if %p -> (tensor<4xf32>, tensor<4xf32>) {
    %a = math.sin %x : tensor<4xf32>
    %b = math.cos %x : tensor<4xf32>
    scf.yield %a, %b : tensor<4xf32>, tensor<4xf32>
  } else {
    %a = math.exp %x : tensor<4xf32>
    %b = math.log %x : tensor<4xf32>
    scf.yield %a, %b : tensor<4xf32>, tensor<4xf32>
  } {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x"}]>, <@mesh, [{"y"}]>]>}
  %last = arith.negf %r#1 : tensor<4xf32>
  return %last : tensor<4xf32>
}
