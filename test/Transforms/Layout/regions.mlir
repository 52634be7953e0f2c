// RUN: mhlo-ext-opt %s -xla-layout-assign='algorithm=propagate row-major=dot' | mhlo-ext-opt | FileCheck %s --implicit-check-not=mhlo_ext.copy

// CHECK-LABEL: func @captured_value_is_copied_in_front_of_the_loop
func.func @captured_value_is_copied_in_front_of_the_loop(%x: tensor<3x3xf32>, %w: tensor<3x3xf32> {mhlo.layout_mode = "{0,1}"}, %go: tensor<i1>) -> tensor<3x3xf32> {
  // CHECK-NEXT: %[[ROWS:.+]] = mhlo_ext.copy
  // CHECK-NEXT: stablehlo.while
  // CHECK:        stablehlo.dot_general %{{.+}}, %[[ROWS]]
  %0 = stablehlo.while(%s = %x) : tensor<3x3xf32>
  cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %1 = stablehlo.dot_general %s, %w, contracting_dims = [1] x [0] : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
    stablehlo.return %1 : tensor<3x3xf32>
  }
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func @captured_value_is_copied_inside_the_branch
func.func @captured_value_is_copied_inside_the_branch(%i: tensor<i32>, %x: tensor<3x3xf32>, %w: tensor<3x3xf32> {mhlo.layout_mode = "{0,1}"}) -> tensor<3x3xf32> {
  // CHECK-NEXT: stablehlo.case
  // CHECK-NEXT:   %[[ROWS:.+]] = mhlo_ext.copy
  // CHECK-NEXT:   stablehlo.dot_general %{{.+}}, %[[ROWS]]
  %0 = "stablehlo.case"(%i) ({
    %1 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
    stablehlo.return %1 : tensor<3x3xf32>
  }, {
    stablehlo.return %x : tensor<3x3xf32>
  }) : (tensor<i32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func @unknown_ops_stay_row_major
func.func @unknown_ops_stay_row_major(%x: tensor<2x3xf32> {mhlo.layout_mode = "{0,1}"}, %n: index) -> tensor<2x3xf32> {
  // CHECK-NEXT: %[[ROWS:.+]] = mhlo_ext.copy %{{[^ ]+}} : tensor<2x3xf32>
  // CHECK-NEXT: scf.for {{.*}} iter_args(%[[S:.+]] = %[[ROWS]])
  // CHECK-NEXT:   tensor.insert_slice %[[ROWS]] into %[[S]]
  %0 = scf.for %i = %n to %n step %n iter_args(%s = %x) -> tensor<2x3xf32> {
    %1 = tensor.insert_slice %x into %s[0, 0] [2, 3] [1, 1] : tensor<2x3xf32> into tensor<2x3xf32>
    scf.yield %1 : tensor<2x3xf32>
  }
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @declaration_stays_row_major
func.func @declaration_stays_row_major(%x: tensor<2x3xf32> {mhlo.layout_mode = "{0,1}"}) -> tensor<2x3xf32> {
  // CHECK-NEXT: %[[ROWS:.+]] = mhlo_ext.copy %{{[^ ]+}} : tensor<2x3xf32>
  // CHECK-NEXT: call @elsewhere(%[[ROWS]])
  %0 = call @elsewhere(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
func.func private @elsewhere(tensor<2x3xf32>) -> tensor<2x3xf32>
