// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics

func.func @dot_sizes(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{of sizes [3] with [2]}}
  %0 = mhlo_ext.dot_general %x, %x, lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0] : tensor<2x3xf32>
  return
}

// -----

func.func @dot_result(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{result must have the shape [2,2]}}
  %0 = mhlo_ext.dot_general %x, %x, lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1] : tensor<2x3xf32>
  return
}

// -----

func.func @convolution_labels(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{but has 'bb_io->bf'}}
  %0 = mhlo_ext.convolution %x, %x, dim_labels = "bb_io->bf" : tensor<2x3xf32>
  return
}

// -----

func.func @convolution_features(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{has 3 input features in each group, but its kernel takes 2}}
  %0 = mhlo_ext.convolution %x, %x, dim_labels = "bf_io->bf" : tensor<2x3xf32>
  return
}

// -----

func.func @reduce_result(%x: tensor<2x3xf32>, %v: tensor<f32>) {
  // expected-error @+1 {{result must have the shape [3]}}
  %0 = mhlo_ext.reduce %x, %v, dimensions = [0], to_apply = @f : (tensor<2x3xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @reduce_callee(%x: tensor<4xf32>, %v: tensor<f32>) {
  // expected-error @+1 {{names @f, which is no function}}
  %0 = mhlo_ext.reduce %x, %v, dimensions = [0], to_apply = @f : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @window_result(%x: tensor<4xf32>, %v: tensor<f32>) {
  // expected-error @+1 {{result must have the shape [3]}}
  %0 = mhlo_ext.reduce_window %x, %v, window_dimensions = [2], to_apply = @f : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @window_stride(%x: tensor<4xf32>, %v: tensor<f32>) {
  // expected-error @+1 {{needs a positive size, stride and dilation in dimension 0}}
  %0 = mhlo_ext.reduce_window %x, %v, window_strides = [0], to_apply = @f : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @sort(%x: tensor<4xf32>) {
  // expected-error @+1 {{has 2 in its dimension, but the rank is 1}}
  %0 = mhlo_ext.sort %x, dimension = 2, to_apply = @f : tensor<4xf32>
  return
}
