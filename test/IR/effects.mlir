// RUN: mhlo-ext-opt %s -cse | FileCheck %s
// RUN: mhlo-ext-opt %s -canonicalize -cse | FileCheck %s

!t = tensor<16xf32>

// CHECK-LABEL: func @pure_ops_merge_and_die
// CHECK-NEXT:    %[[K:.+]] = mhlo_ext.constant
// CHECK-NEXT:    %[[CALL:.+]] = mhlo_ext.custom_call %[[K]]
// CHECK-NEXT:    return %[[CALL]], %[[CALL]]
func.func @pure_ops_merge_and_die() -> (!t, !t) {
  %a = mhlo_ext.constant value = dense<1.0> : !t : !t
  %b = mhlo_ext.constant value = dense<1.0> : !t : !t
  %dead = mhlo_ext.add %a, %b : !t
  %0 = mhlo_ext.custom_call %a, call_target_name = "f" : !t
  %1 = mhlo_ext.custom_call %b, call_target_name = "f" : !t
  return %0, %1 : !t, !t
}

// CHECK-LABEL: func @elided_constants_die_but_never_merge
// CHECK-NEXT:    %[[A:.+]] = mhlo_ext.constant
// CHECK-NEXT:    %[[B:.+]] = mhlo_ext.constant
// CHECK-NEXT:    return %[[A]], %[[B]]
func.func @elided_constants_die_but_never_merge() -> (!t, !t) {
  %dead = mhlo_ext.constant : !t
  %a = mhlo_ext.constant : !t
  %b = mhlo_ext.constant : !t
  return %a, %b : !t, !t
}

// CHECK-LABEL: func @layouts_keep_constants_apart
// CHECK-NEXT:    %[[A:.+]] = mhlo_ext.constant
// CHECK-NEXT:    %[[B:.+]] = mhlo_ext.constant {{.*}}S(1)
// CHECK-NEXT:    return %[[A]], %[[B]]
func.func @layouts_keep_constants_apart() -> (!t, !t) {
  %a = mhlo_ext.constant value = dense<1.0> : !t : !t
  %b = mhlo_ext.constant value = dense<1.0> : !t {mhlo_ext.layout = #mhlo_ext.layout<"{0:S(1)}">} : !t
  return %a, %b : !t, !t
}

// CHECK-LABEL:   func @effects_neither_merge_nor_die
// CHECK-COUNT-2:   mhlo_ext.rng
// CHECK-COUNT-2:   mhlo_ext.collective_permute
// CHECK-COUNT-2:   mhlo_ext.custom_call
// CHECK-NEXT:      mhlo_ext.outfeed
// CHECK-NEXT:      mhlo_ext.unknown
// CHECK-NEXT:      mhlo_ext.call
func.func @effects_neither_merge_nor_die(%x: !t, %s: tensor<f32>, %token: !mhlo_ext.token) {
  %0 = mhlo_ext.rng %s, %s : (tensor<f32>, tensor<f32>) -> !t
  %1 = mhlo_ext.rng %s, %s : (tensor<f32>, tensor<f32>) -> !t
  %2 = mhlo_ext.collective_permute %x : !t
  %3 = mhlo_ext.collective_permute %x : !t
  %4 = mhlo_ext.custom_call call_target_name = "f", has_side_effect = true : !t
  %5 = mhlo_ext.custom_call call_target_name = "f", has_side_effect = true : !t
  %6 = mhlo_ext.outfeed %x, %token : (!t, !mhlo_ext.token) -> !mhlo_ext.token
  %7 = mhlo_ext.unknown opcode = "future" : !t
  %8 = mhlo_ext.call callee = @external : !t
  return
}
func.func private @external() -> !t

// CHECK-LABEL: func @fences_do_not_fold
// CHECK-NEXT:    %[[DOMAIN:.+]] = mhlo_ext.domain
// CHECK-NEXT:    %[[COPY:.+]] = mhlo_ext.copy %[[DOMAIN]]
// CHECK-NEXT:    %[[BARRIER:.+]] = mhlo_ext.optimization_barrier %[[COPY]]
// CHECK-NEXT:    return %[[BARRIER]]
func.func @fences_do_not_fold(%x: !t) -> !t {
  %0 = mhlo_ext.domain %x, kind = "sharding" : !t
  %1 = mhlo_ext.copy %0 : !t
  %2 = mhlo_ext.optimization_barrier %1 : !t
  return %2 : !t
}
