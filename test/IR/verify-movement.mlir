// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics

func.func @broadcast(%x: tensor<4xf32>) {
  // expected-error @+1 {{maps a dimension of size 4 to dimension 1 of size 3}}
  %0 = mhlo_ext.broadcast_in_dim %x, broadcast_dimensions = [1] : (tensor<4xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @transpose_repeats(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{has 1 twice in its permutation}}
  %0 = mhlo_ext.transpose %x, permutation = [1, 1] : tensor<2x3xf32>
  return
}

// -----

func.func @transpose_result(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{result must have the shape [3,2], but is 'tensor<2x3xf32>'}}
  %0 = mhlo_ext.transpose %x, permutation = [1, 0] : tensor<2x3xf32>
  return
}

// -----

func.func @reshape(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{needs 6 elements in its result, but has 4}}
  %0 = mhlo_ext.reshape %x : (tensor<2x3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @concatenate(%x: tensor<4xf32>) {
  // expected-error @+1 {{result must have the shape [8]}}
  %0 = mhlo_ext.concatenate %x, %x, dimension = 0 : tensor<4xf32>
  return
}

// -----

func.func @iota() {
  // expected-error @+1 {{has 1 in its dimension, but the rank is 1}}
  %0 = mhlo_ext.iota iota_dimension = 1 : tensor<4xf32>
  return
}

// -----

func.func @slice_limit(%x: tensor<4xf32>) {
  // expected-error @+1 {{limit [5] does not fit in [4]}}
  %0 = mhlo_ext.slice %x, start_indices = [1], limit_indices = [5], strides = [1] : tensor<4xf32>
  return
}

// -----

func.func @slice_stride(%x: tensor<4xf32>) {
  // expected-error @+1 {{has the impossible range [0:4:0]}}
  %0 = mhlo_ext.slice %x, start_indices = [0], limit_indices = [4], strides = [0] : tensor<4xf32>
  return
}

// -----

func.func @pad(%x: tensor<4xf32>, %v: tensor<f32>) {
  // expected-error @+1 {{result must have the shape [8]}}
  %0 = mhlo_ext.pad %x, %v, edge_padding_low = [-1], edge_padding_high = [2], interior_padding = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @dynamic_slice(%x: tensor<2x3xf32>, %i: tensor<i32>) {
  // expected-error @+1 {{needs 2 start indices, but has 1}}
  %0 = mhlo_ext.dynamic_slice %x, %i, slice_sizes = [2, 3] : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dynamic_update_slice(%x: tensor<4xf32>, %u: tensor<5xf32>, %i: tensor<i32>) {
  // expected-error @+1 {{update [5] does not fit in [4]}}
  %0 = mhlo_ext.dynamic_update_slice %x, %u, %i : (tensor<4xf32>, tensor<5xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @gather(%x: tensor<2x3xf32>, %i: tensor<5xi32>) {
  // expected-error @+1 {{result must have the shape [5,3]}}
  %0 = mhlo_ext.gather %x, %i, offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1, slice_sizes = [1, 3] : (tensor<2x3xf32>, tensor<5xi32>) -> tensor<2x3xf32>
  return
}
