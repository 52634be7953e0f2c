// CSE merges two ops exactly when their shardings are equal.
// RUN: mhlo-ext-opt %s -cse | FileCheck %s

!t = tensor<4xf32>

// CHECK-LABEL: func @spelling_does_not_count
// CHECK-NEXT:    %[[A:.+]] = mhlo_ext.negate
// CHECK-NEXT:    return %[[A]], %[[A]], %[[A]]
func.func @spelling_does_not_count(%x: !t) -> (!t, !t, !t) {
  %0 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2]0,1}">} : !t
  %1 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2]<=[2]}">} : !t
  %2 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2]0,1 metadata={op_name=\"a\"}}">} : !t
  return %0, %1, %2 : !t, !t, !t
}

// CHECK-LABEL:   func @placement_counts
// CHECK-COUNT-7:   mhlo_ext.negate
func.func @placement_counts(%x: !t) -> (!t, !t, !t, !t, !t, !t, !t) {
  %0 = mhlo_ext.negate %x : !t
  %1 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{replicated}">} : !t
  %2 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{maximal device=0}">} : !t
  %3 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2]0,1}">} : !t
  %4 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2]1,0}">} : !t
  %5 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{replicated shard_as 0}">} : !t
  %6 = mhlo_ext.negate %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{replicated shard_like 0}">} : !t
  return %0, %1, %2, %3, %4, %5, %6 : !t, !t, !t, !t, !t, !t, !t
}
