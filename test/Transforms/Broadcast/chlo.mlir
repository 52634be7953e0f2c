// RUN: mhlo-ext-opt %s -xla-expand-implicit-broadcasts | FileCheck %s --implicit-check-not=chlo.broadcast
// RUN: mhlo-ext-opt %s --pass-pipeline='builtin.module(func.func(xla-expand-implicit-broadcasts))' | FileCheck %s --implicit-check-not=chlo.broadcast

// CHECK-LABEL: func @equal_shapes_give_the_plain_op
// CHECK-SAME:    (%[[X:[^:]+]]: {{[^%]*}}%[[Y:[^:]+]]:
func.func @equal_shapes_give_the_plain_op(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: stablehlo.subtract %[[X]], %[[Y]] : tensor<4xf32>
  %0 = chlo.broadcast_subtract %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @trailing_dimensions_align
// CHECK-SAME:    (%[[X:[^:]+]]: {{[^%]*}}%[[Y:[^:]+]]:
func.func @trailing_dimensions_align(%x: tensor<3x3xf32>, %y: tensor<3xf32>) -> tensor<3x3xf32> {
  // CHECK-NEXT: %[[WIDE:.+]] = stablehlo.broadcast_in_dim %[[Y]], dims = [1] :
  // CHECK-NEXT: stablehlo.add %[[X]], %[[WIDE]]
  %0 = chlo.broadcast_add %x, %y : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func @one_operand_along_two_axes
func.func @one_operand_along_two_axes(%x: tensor<3x3xf32>, %y: tensor<3xf32>) -> tensor<3x3xf32> {
  // CHECK-NEXT: %[[ROWS:.+]] = stablehlo.broadcast_in_dim %[[Y:.+]], dims = [0] :
  // CHECK-NEXT: %[[SUM:.+]] = stablehlo.add %{{.+}}, %[[ROWS]] :
  // CHECK-NEXT: %[[COLUMNS:.+]] = stablehlo.broadcast_in_dim %[[Y]], dims = [1] :
  // CHECK-NEXT: stablehlo.multiply %[[SUM]], %[[COLUMNS]] :
  %0 = chlo.broadcast_add %x, %y {broadcast_dimensions = array<i64: 0>} : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  %1 = chlo.broadcast_multiply %0, %y : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %1 : tensor<3x3xf32>
}

// CHECK-LABEL: func @compare_and_select
func.func @compare_and_select(%x: tensor<3xf32>, %k: tensor<f32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  // CHECK:      %[[LESS:.+]] = stablehlo.compare {{ *}}LT, {{.*}}TOTALORDER
  // CHECK-NEXT: %[[MASK:.+]] = stablehlo.broadcast_in_dim %[[LESS]], dims = [1] : (tensor<3xi1>) -> tensor<2x3xi1>
  // CHECK-NEXT: %[[K:.+]] = stablehlo.broadcast_in_dim %{{.+}}, dims = [] : (tensor<f32>) -> tensor<2x3xf32>
  // CHECK-NEXT: stablehlo.select %[[MASK]], %[[K]], %
  %0 = chlo.broadcast_compare %x, %k {comparison_direction = #chlo<comparison_direction LT>, compare_type = #chlo<comparison_type TOTALORDER>} : (tensor<3xf32>, tensor<f32>) -> tensor<3xi1>
  %1 = chlo.broadcast_select %0, %k, %y : (tensor<3xi1>, tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: func @ops_that_only_chlo_has
func.func @ops_that_only_chlo_has(%x: tensor<3xf32>, %k: tensor<f32>) -> tensor<3xcomplex<f32>> {
  // CHECK-NEXT: %[[K:.+]] = stablehlo.broadcast_in_dim
  // CHECK-NEXT: chlo.zeta %{{.+}}, %[[K]]
  // CHECK-NEXT: chlo.polygamma %[[K]], %
  // CHECK-NEXT: chlo.next_after %{{.+}}, %[[K]]
  // CHECK-NEXT: stablehlo.complex %{{.+}}, %[[K]]
  %0 = chlo.broadcast_zeta %x, %k : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %1 = chlo.broadcast_polygamma %k, %0 : (tensor<f32>, tensor<3xf32>) -> tensor<3xf32>
  %2 = chlo.broadcast_next_after %1, %k : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %3 = chlo.broadcast_complex %2, %k : (tensor<3xf32>, tensor<f32>) -> tensor<3xcomplex<f32>>
  return %3 : tensor<3xcomplex<f32>>
}

// A broadcast made inside a region cannot serve the ops behind it.
// CHECK-LABEL: func @value_captured_by_a_loop
func.func @value_captured_by_a_loop(%x: tensor<3xf32>, %k: tensor<f32>, %n: index) -> tensor<3xf32> {
  // CHECK-NEXT: %[[LOOP:.+]] = scf.for
  // CHECK-NEXT:   %[[INNER:.+]] = stablehlo.broadcast_in_dim
  // CHECK-NEXT:   stablehlo.add %{{.+}}, %[[INNER]]
  // CHECK:      %[[OUTER:.+]] = stablehlo.broadcast_in_dim
  // CHECK-NEXT: stablehlo.add %[[LOOP]], %[[OUTER]]
  %0 = scf.for %i = %n to %n step %n iter_args(%s = %x) -> tensor<3xf32> {
    %1 = chlo.broadcast_add %s, %k : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
    scf.yield %1 : tensor<3xf32>
  }
  %2 = chlo.broadcast_add %0, %k : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return %2 : tensor<3xf32>
}
