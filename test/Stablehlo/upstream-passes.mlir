// RUN: mhlo-ext-opt %s -canonicalize -cse -symbol-dce | FileCheck %s

// Only an attribute names the mesh.
// CHECK: sdy.mesh @mesh
sdy.mesh @mesh = <["x"=2]>

// CHECK-LABEL: func @only_pure_ops_merge_and_die
// CHECK-NEXT:    %[[N:.+]] = stablehlo.negate
// CHECK-NEXT:    stablehlo.custom_call @log(%[[N]])
// CHECK-NEXT:    stablehlo.custom_call @log(%[[N]])
// CHECK-NEXT:    sdy.sharding_constraint %[[N]]
// CHECK-NEXT:    "stablehlo.future"
// CHECK-NEXT:    return
func.func @only_pure_ops_merge_and_die(%x: tensor<4xf32>) {
  %0 = stablehlo.negate %x : tensor<4xf32>
  %1 = stablehlo.negate %x : tensor<4xf32>
  %2 = chlo.erf %x : tensor<4xf32> -> tensor<4xf32>
  %3 = stablehlo.custom_call @pure(%x) : (tensor<4xf32>) -> tensor<4xf32>
  stablehlo.custom_call @log(%0) {has_side_effect = true} : (tensor<4xf32>) -> ()
  stablehlo.custom_call @log(%1) {has_side_effect = true} : (tensor<4xf32>) -> ()
  %4 = sdy.sharding_constraint %0 <@mesh, [{"x"}]> : tensor<4xf32>
  "stablehlo.future"() : () -> ()
  return
}
