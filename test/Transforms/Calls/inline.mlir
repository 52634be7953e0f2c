// RUN: mhlo-ext-opt %s --split-input-file -xla-inline | FileCheck %s

// CHECK-LABEL: func @several_results_inside_a_region
// CHECK-SAME:    (%[[X:[^:]+]]:
// CHECK:         scf.for {{.*}} iter_args(%[[STATE:.+]] = %[[X]])
// CHECK-NEXT:      %[[NEGATED:.+]] = stablehlo.negate %[[STATE]]
// CHECK-NEXT:      arith.subf %[[X]], %[[NEGATED]]
// CHECK-NOT:   func.func
func.func @several_results_inside_a_region(%x: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %0 = scf.for %i = %n to %n step %n iter_args(%s = %x) -> tensor<4xf32> {
    %1:2 = func.call @swap(%x, %s) : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
    %2 = arith.subf %1#1, %1#0 : tensor<4xf32>
    scf.yield %2 : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}
func.func private @swap(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.negate %b : tensor<4xf32>
  return %0, %a : tensor<4xf32>, tensor<4xf32>
}

// -----

// CHECK-LABEL: func @calls_that_would_lose_something
// CHECK-NEXT:    call @placed(
// CHECK-NEXT:    call @declared(
// CHECK-NEXT:    stablehlo.abs
// CHECK:       func.func @exported
func.func @calls_that_would_lose_something(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = call @placed(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = call @declared(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = call @exported(%1) : (tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
func.func private @placed(%a: tensor<4xf32> {mhlo.sharding = "{maximal device=1}"}) -> tensor<4xf32> {
  return %a : tensor<4xf32>
}
func.func private @declared(tensor<4xf32>) -> tensor<4xf32>
func.func @exported(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.abs %a : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// A function that one op names may still run twice, or in two roots.

// CHECK-LABEL: func @calls_the_caller_twice
// CHECK-SAME:    (%[[X:[^:]+]]:
// CHECK-NEXT:    %[[FIRST:.+]] = stablehlo.abs %[[X]]
// CHECK-NEXT:    %[[SECOND:.+]] = stablehlo.abs %[[FIRST]]
// CHECK-NEXT:    %[[THIRD:.+]] = stablehlo.negate %[[SECOND]]
// CHECK-NEXT:    return %[[THIRD]]
// CHECK:       func @also_a_root(%[[Y:[^:]+]]:
// CHECK-NEXT:    %[[OWN:.+]] = stablehlo.negate %[[Y]]
// CHECK-NEXT:    return %[[OWN]]
// CHECK-NOT:   func.func
func.func @calls_the_caller_twice(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = call @caller(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = call @caller(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = call @also_a_root(%1) : (tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
func.func private @caller(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = call @abs(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func private @abs(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.abs %a : tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func @also_a_root(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = call @negate(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func private @negate(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %a : tensor<4xf32>
  return %0 : tensor<4xf32>
}
