// RUN: mhlo-ext-opt %s --split-input-file -xla-rematerialize=report=- -o /dev/null | FileCheck %s

// The counts are those of XLA's cost analysis.

// 2 * (2 * 3 * 5) * 4
// CHECK: "input_flops": 240,
func.func @dot(%p: tensor<2x3x4xf32>, %q: tensor<2x4x5xf32>) -> tensor<2x3x5xf32> {
  %r = stablehlo.dot_general %p, %q, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<2x3x5xf32>
  return %r : tensor<2x3x5xf32>
}

// -----

// Of 4 * 3 taps, one is on padding: 2 * 2 * 5 * 11
// CHECK: "input_flops": 220,
func.func @padded(%p: tensor<1x8x2xf32>, %q: tensor<3x2x5xf32>) -> tensor<1x4x5xf32> {
  %r = stablehlo.convolution(%p, %q) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x5xf32>) -> tensor<1x4x5xf32>
  return %r : tensor<1x4x5xf32>
}

// -----

// Of 8 * 3 taps, four are on padding: 2 * 2 * 5 * 20
// CHECK: "input_flops": 400,
func.func @dilated_kernel(%p: tensor<1x8x2xf32>, %q: tensor<3x2x5xf32>) -> tensor<1x8x5xf32> {
  %r = stablehlo.convolution(%p, %q) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[2, 2]], rhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x5xf32>) -> tensor<1x8x5xf32>
  return %r : tensor<1x8x5xf32>
}

// -----

// Of 13 * 3 taps, 19 are on holes: 2 * 2 * 5 * 20
// CHECK: "input_flops": 400,
func.func @dilated_input(%p: tensor<1x8x2xf32>, %q: tensor<3x2x5xf32>) -> tensor<1x13x5xf32> {
  %r = stablehlo.convolution(%p, %q) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x5xf32>) -> tensor<1x13x5xf32>
  return %r : tensor<1x13x5xf32>
}

// -----

// Each output reads 2 of the 4 features: 2 * 2 * 6 * 18
// CHECK: "input_flops": 432,
func.func @feature_groups(%p: tensor<1x8x4xf32>, %q: tensor<3x2x6xf32>) -> tensor<1x6x6xf32> {
  %r = stablehlo.convolution(%p, %q) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x8x4xf32>, tensor<3x2x6xf32>) -> tensor<1x6x6xf32>
  return %r : tensor<1x6x6xf32>
}

// -----

// 2 * 2 * (2 * 6) * 18
// CHECK: "input_flops": 864,
func.func @batch_groups(%p: tensor<4x8x2xf32>, %q: tensor<3x2x6xf32>) -> tensor<2x6x6xf32> {
  %r = stablehlo.convolution(%p, %q) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 2 : i64, feature_group_count = 1 : i64} : (tensor<4x8x2xf32>, tensor<3x2x6xf32>) -> tensor<2x6x6xf32>
  return %r : tensor<2x6x6xf32>
}

// -----

// 4 * (6 - 1)
// CHECK: "input_flops": 20,
func.func @reduce(%p: tensor<4x6xf32>, %q: tensor<f32>) -> tensor<4xf32> {
  %r = stablehlo.reduce(%p init: %q) applies stablehlo.add across dimensions = [1] : (tensor<4x6xf32>, tensor<f32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// 4 * (2 * 3 - 1)
// CHECK: "input_flops": 20,
func.func @reduce_window(%p: tensor<4x6xf32>, %q: tensor<f32>) -> tensor<2x2xf32> {
  %r = "stablehlo.reduce_window"(%p, %q) <{window_dimensions = array<i64: 2, 3>, window_strides = array<i64: 2, 3>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %z = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<4x6xf32>, tensor<f32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
