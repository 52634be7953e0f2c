// RUN: mhlo-ext-opt %s -xla-domain-isolate | FileCheck %s

// An operand that becomes no result takes the op's whole sharding.
// CHECK-LABEL: func @empty_tuple_sharding
// CHECK:         %[[FENCED:.+]] = mhlo_ext.domain {{.*}}user_side = #mhlo_ext.sharding<"{}">
// CHECK-NEXT:    sdy.sharding_group %[[FENCED]]
func.func @empty_tuple_sharding(%x: tensor<4xf32>) {
  sdy.sharding_group %x group_id=0 {mhlo.sharding = "{}"} : tensor<4xf32>
  return
}
