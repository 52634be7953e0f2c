// RUN: mhlo-ext-opt %s -xla-domain-isolate -xla-domain-verify | FileCheck %s --implicit-check-not=mhlo_ext.domain
// RUN: mhlo-ext-opt %s --pass-pipeline='builtin.module(func.func(xla-domain-isolate))' | FileCheck %s --implicit-check-not=mhlo_ext.domain
// Removal restores the module, in the same run or in a later one.
// RUN: mhlo-ext-opt %s -o %t.before
// RUN: mhlo-ext-opt %s -xla-domain-isolate -xla-domain-remove | diff %t.before -
// RUN: mhlo-ext-opt %s -xla-domain-isolate | mhlo-ext-opt -xla-domain-remove | diff %t.before -

sdy.mesh @grid = <["a"=2, "b"=4]>
sdy.mesh @backwards = <["a"=2], device_ids=[1, 0]>

// CHECK-LABEL: func @every_spelling_of_one_placement
func.func @every_spelling_of_one_placement(%x: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"b"}, {"a"}]>}) -> tensor<8x8xf32> {
  %0 = stablehlo.negate %x {mhlo.sharding = "{devices=[4,2]0,4,1,5,2,6,3,7}"} : tensor<8x8xf32>
  %1 = stablehlo.negate %0 {sdy.sharding = #sdy.sharding_per_value<[<@grid, [{"b", ?}, {"a"}p1]>]>} : tensor<8x8xf32>
  %2 = sdy.sharding_constraint %1 <@grid, [{"b"}, {"a"}]> : tensor<8x8xf32>
  return %2 : tensor<8x8xf32>
}

// CHECK-LABEL: func @sub_axes_and_device_ids
func.func @sub_axes_and_device_ids(%x: tensor<8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a", "b":(1)2}]>}) -> tensor<8xf32> {
  // CHECK-NEXT: %[[D:.+]] = mhlo_ext.domain {{.*}}operand_side = #mhlo_ext.sharding<"{devices=[4,2]<=[8] last_tile_dim_replicate}">, user_side = #mhlo_ext.sharding<"{devices=[2]1,0}">
  // CHECK-NEXT: sdy.sharding_constraint %[[D]]
  %0 = sdy.sharding_constraint %x <@backwards, [{"a"}]> : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: func @manual_computation_wants_a_sharding_per_operand
// CHECK-SAME:    (%[[X:[^:]+]]:
func.func @manual_computation_wants_a_sharding_per_operand(%x: tensor<8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a"}]>}) -> tensor<8xf32> {
  // CHECK-NEXT: %[[WHOLE:.+]] = mhlo_ext.domain %[[X]], {{.*}}user_side = #mhlo_ext.sharding<"{replicated}">
  // CHECK-NEXT: %[[RESULT:.+]] = sdy.manual_computation(%[[X]], %[[WHOLE]])
  // CHECK:      sdy.sharding_constraint %[[RESULT]]
  %0 = sdy.manual_computation(%x, %x) in_shardings=[<@grid, [{"a"}]>, <@grid, [{}]>] out_shardings=[<@grid, [{"a"}]>] manual_axes={"a", "b"} (%part: tensor<4xf32>, %whole: tensor<8xf32>) {
    sdy.return %part : tensor<4xf32>
  } : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %1 = sdy.sharding_constraint %0 <@grid, [{"a"}]> : tensor<8xf32>
  return %1 : tensor<8xf32>
}
