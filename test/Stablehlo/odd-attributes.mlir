// What has no short form that would read back is printed in full.
// RUN: mhlo-ext-opt %s | mhlo-ext-opt | FileCheck %s

func.func @f(%a: tensor<1x1xf32>) {
  // CHECK: precision = [#stablehlo<precision 1 + 2> : none], algorithm = (#stablehlo.dot_algorithm<scale = 1.5>)
  %0 = "stablehlo.dot_general"(%a, %a) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#stablehlo<precision 1 + 2>], algorithm = #stablehlo.dot_algorithm<scale = 1.5>}> : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  // CHECK: dim_numbers = #stablehlo.conv<[b, f]>, window
  %1 = "stablehlo.convolution"(%a, %a) <{dimension_numbers = #stablehlo.conv<[b, f]>, batch_group_count = 1 : i64, feature_group_count = 1 : i64}> : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  return
}
