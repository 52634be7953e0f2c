// RUN: mhlo-ext-opt %s -xla-domain-isolate -xla-domain-verify | FileCheck %s --implicit-check-not=mhlo_ext.domain
// RUN: mhlo-ext-opt %s --pass-pipeline='builtin.module(func.func(xla-domain-isolate,xla-domain-isolate,xla-domain-verify))' | FileCheck %s --implicit-check-not=mhlo_ext.domain
// Removal restores the module.
// RUN: mhlo-ext-opt %s -o %t.before
// RUN: mhlo-ext-opt %s --pass-pipeline='builtin.module(func.func(xla-domain-isolate,xla-domain-remove))' | diff %t.before -

// CHECK-LABEL: func @two_users_share_one_domain
// CHECK-SAME:    (%[[X:[^:]+]]:
func.func @two_users_share_one_domain(%x: tensor<4xf32> {mhlo.sharding = "{maximal device=0}"}) -> (tensor<4xf32>, tensor<4xf32>) {
  // CHECK-NEXT: %[[D:.+]] = mhlo_ext.domain %[[X]], {{.*}}operand_side = {{.*}}device=0{{.*}}user_side = {{.*}}device=1
  // CHECK-NEXT: stablehlo.negate %[[D]]
  // CHECK-NEXT: arith.mulf %[[D]], %[[D]]
  %0 = stablehlo.negate %x {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
  %1 = arith.mulf %x, %x {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func @each_result_has_its_own_sharding
func.func @each_result_has_its_own_sharding() -> tensor<4xf32> {
  // CHECK-NEXT: %[[PAIR:.+]]:2 = stablehlo.custom_call
  // CHECK-NEXT: %[[D:.+]] = mhlo_ext.domain %[[PAIR]]#0, {{.*}}operand_side = #mhlo_ext.sharding<"{maximal device=0}">
  // CHECK-NEXT: stablehlo.add %[[D]], %[[PAIR]]#1
  %0:2 = stablehlo.custom_call @pair() {mhlo.sharding = "{{maximal device=0}, {maximal device=1}}"} : () -> (tensor<4xf32>, tensor<4xf32>)
  %1 = stablehlo.add %0#0, %0#1 {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: func @captured_value_is_fenced_outside_the_loop
// CHECK-SAME:    (%[[X:[^:]+]]: {{[^%]*}}%[[K:[^:]+]]:
func.func @captured_value_is_fenced_outside_the_loop(%x: tensor<4xf32> {mhlo.sharding = "{maximal device=1}"}, %k: tensor<4xf32> {mhlo.sharding = "{maximal device=0}"}, %go: tensor<i1>) -> tensor<4xf32> {
  // CHECK-NEXT: %[[D:.+]] = mhlo_ext.domain %[[K]]
  // CHECK-NEXT: %[[LOOP:.+]] = stablehlo.while(%[[S:.+]] = %[[X]])
  // CHECK:        stablehlo.add %[[S]], %[[D]]
  // CHECK:      stablehlo.multiply %[[LOOP]], %[[D]]
  %0 = stablehlo.while(%s = %x) : tensor<4xf32> attributes {mhlo.sharding = "{maximal device=1}"}
  cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %1 = stablehlo.add %s, %k {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
    stablehlo.return %1 : tensor<4xf32>
  }
  %2 = stablehlo.multiply %0, %k {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: func @loop_of_another_dialect
// CHECK-SAME:    (%[[X:[^:]+]]:
func.func @loop_of_another_dialect(%x: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  // CHECK-NEXT: %[[OUTER:.+]] = mhlo_ext.domain %[[X]]
  // CHECK-NEXT: scf.for {{.*}} iter_args(%[[S:.+]] = %[[X]])
  // CHECK-NEXT:   %[[INNER:.+]] = mhlo_ext.domain %[[S]]
  // CHECK-NEXT:   arith.addf %[[INNER]], %[[OUTER]]
  %0 = scf.for %i = %n to %n step %n iter_args(%s = %x) -> tensor<4xf32> {
    %1 = arith.addf %s, %x {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
    scf.yield %1 : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @sharding_custom_call
func.func @sharding_custom_call(%x: tensor<4xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: %[[IN:.+]] = mhlo_ext.domain {{.*}}user_side = #mhlo_ext.sharding<"{devices=[2]<=[2]}">
  // CHECK-NEXT: %[[PLACED:.+]] = stablehlo.custom_call @Sharding(%[[IN]])
  // CHECK-NEXT: %[[OUT:.+]] = mhlo_ext.domain %[[PLACED]]
  // CHECK-NEXT: call @identity(%[[OUT]])
  %0 = stablehlo.custom_call @Sharding(%x) {mhlo.sharding = "{devices=[2]0,1}"} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = call @identity(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
func.func private @identity(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
