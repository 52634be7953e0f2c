// RUN: mhlo-ext-opt %s -xla-layout-assign='algorithm=propagate row-major=dot conv=nhwc' | FileCheck %s --implicit-check-not=mhlo_ext.copy
// RUN: mhlo-ext-opt %s -xla-layout-assign='algorithm=propagate row-major=stablehlo.dot_general conv=nhwc' | FileCheck %s --implicit-check-not=mhlo_ext.copy

// CHECK-LABEL: func @row_major_dot
func.func @row_major_dot(%a: tensor<3x3xf32> {mhlo.layout_mode = "{0,1}"}) -> tensor<3x3xf32> {
  // CHECK-NEXT: %[[ROWS:.+]] = mhlo_ext.copy %{{[^ ]+}} : tensor<3x3xf32>
  // CHECK-NEXT: stablehlo.dot_general %[[ROWS]], %[[ROWS]]
  %0 = stablehlo.dot_general %a, %a, contracting_dims = [1] x [0] : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func @convolution_follows_its_labels
func.func @convolution_follows_its_labels(%image: tensor<2x5x3xf32>, %kernel: tensor<2x3x4xf32>) -> tensor<2x4x4xf32> {
  // CHECK-NEXT: %[[KERNEL:.+]] = mhlo_ext.copy {{.*}}"{1,0,2}"{{.*}} : tensor<2x3x4xf32>
  // CHECK-NEXT: stablehlo.convolution(%{{.+}}, %[[KERNEL]])
  %0 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x5x3xf32>, tensor<2x3x4xf32>) -> tensor<2x4x4xf32>
  return %0 : tensor<2x4x4xf32>
}

// CHECK-LABEL: func @custom_call_with_layouts
func.func @custom_call_with_layouts(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  // CHECK-NEXT: %[[COLUMNS:.+]] = mhlo_ext.copy %[[X:[^ ]+]] {mhlo_ext.layout = #mhlo_ext.layout<"{0,1}">}
  // CHECK-NEXT: %[[CALL:.+]]:2 = stablehlo.custom_call @solve(%[[COLUMNS]], %[[X]])
  // CHECK-NEXT: %[[ROWS:.+]] = mhlo_ext.copy %[[CALL]]#1 :
  // CHECK-NEXT: return %[[CALL]]#0, %[[ROWS]]
  %0:2 = stablehlo.custom_call @solve(%x, %x) {operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<[1, 0]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>]} : (tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>)
  return %0#0, %0#1 : tensor<2x3xf32>, tensor<2x3xf32>
}
