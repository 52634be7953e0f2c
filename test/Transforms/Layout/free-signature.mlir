// RUN: mhlo-ext-opt %s -xla-layout-assign=algorithm=propagate | FileCheck %s --implicit-check-not=mhlo_ext.copy

// CHECK-LABEL: func @small_update_is_copied
// CHECK-SAME:    (%[[BIG:[^:]+]]: {{[^%]*}}%[[SMALL:[^:]+]]: {{.*}} -> (tensor<4x4xf32> {mhlo.layout_mode = "{0,1}"
func.func @small_update_is_copied(%big: tensor<4x4xf32> {mhlo.layout_mode = "{0,1}"}, %small: tensor<2x2xf32>, %i: tensor<i32>) -> (tensor<4x4xf32> {mhlo.layout_mode = "auto"}) {
  // CHECK-NEXT: %[[COPY:.+]] = mhlo_ext.copy %[[SMALL]] {mhlo_ext.layout = #mhlo_ext.layout<"{0,1}">}
  // CHECK-NEXT: stablehlo.dynamic_update_slice %[[BIG]], %[[COPY]]
  %0 = stablehlo.dynamic_update_slice %big, %small, %i, %i : (tensor<4x4xf32>, tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

// CHECK-LABEL: func @small_update_is_copied_though_it_comes_first
// CHECK-SAME:    (%[[SMALL:[^:]+]]: {{[^%]*}}%[[BIG:[^:]+]]: {{.*}} -> (tensor<4x4xf32> {mhlo.layout_mode = "{0,1}"
func.func @small_update_is_copied_though_it_comes_first(%small: tensor<2x2xf32>, %big: tensor<4x4xf32> {mhlo.layout_mode = "{0,1}"}, %i: tensor<i32>) -> (tensor<4x4xf32> {mhlo.layout_mode = "auto"}) {
  // CHECK-NEXT: %[[COPY:.+]] = mhlo_ext.copy %[[SMALL]]
  // CHECK-NEXT: stablehlo.dynamic_update_slice %[[BIG]], %[[COPY]]
  %0 = stablehlo.dynamic_update_slice %big, %small, %i, %i : (tensor<4x4xf32>, tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

// CHECK-LABEL: func @transpose_with_a_free_result
// CHECK-SAME:    -> (tensor<4x2x3xf32> {mhlo.layout_mode = "{0,2,1}"
func.func @transpose_with_a_free_result(%x: tensor<2x3x4xf32>) -> (tensor<4x2x3xf32> {mhlo.layout_mode = "auto"}) {
  %0 = stablehlo.transpose %x, dims = [2, 0, 1] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  return %0 : tensor<4x2x3xf32>
}

// CHECK-LABEL: func @transpose_with_a_free_operand
// CHECK-SAME:    tensor<2x3x4xf32> {mhlo.layout_mode = "{1,0,2}"
func.func @transpose_with_a_free_operand(%x: tensor<2x3x4xf32> {mhlo.layout_mode = "auto"}) -> tensor<4x2x3xf32> {
  %0 = stablehlo.transpose %x, dims = [2, 0, 1] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  return %0 : tensor<4x2x3xf32>
}

// CHECK-LABEL: func @reshape_with_a_free_result
// CHECK-SAME:    -> (tensor<2x3x5xf32> {mhlo.layout_mode = "{1,0,2}"
func.func @reshape_with_a_free_result(%x: tensor<6x5xf32> {mhlo.layout_mode = "{0,1}"}) -> (tensor<2x3x5xf32> {mhlo.layout_mode = "auto"}) {
  %0 = stablehlo.reshape %x : (tensor<6x5xf32>) -> tensor<2x3x5xf32>
  return %0 : tensor<2x3x5xf32>
}

// CHECK-LABEL: func @reshape_with_a_free_operand
// CHECK-SAME:    tensor<6x5xf32> {mhlo.layout_mode = "{0,1}"
func.func @reshape_with_a_free_operand(%x: tensor<6x5xf32> {mhlo.layout_mode = "auto"}) -> (tensor<2x3x5xf32> {mhlo.layout_mode = "{1,0,2}"}) {
  %0 = stablehlo.reshape %x : (tensor<6x5xf32>) -> tensor<2x3x5xf32>
  return %0 : tensor<2x3x5xf32>
}
