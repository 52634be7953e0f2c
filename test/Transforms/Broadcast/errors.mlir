// RUN: mhlo-ext-opt %s --split-input-file -xla-expand-implicit-broadcasts --verify-diagnostics

func.func @trailing_sizes_differ(%x: tensor<2x3xf32>, %y: tensor<2xf32>) -> tensor<2x3xf32> {
  // expected-error @+1 {{cannot broadcast [2] to [2,3]}}
  %0 = chlo.broadcast_add %x, %y : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

func.func @dimensions_decrease(%x: tensor<2x2x2xf32>, %y: tensor<2x2xf32>) -> tensor<2x2x2xf32> {
  // expected-error @+1 {{needs increasing broadcast_dimensions}}
  %0 = chlo.broadcast_add %x, %y {broadcast_dimensions = array<i64: 2, 0>} : (tensor<2x2x2xf32>, tensor<2x2xf32>) -> tensor<2x2x2xf32>
  return %0 : tensor<2x2x2xf32>
}

// -----

func.func @dimension_out_of_range(%x: tensor<2x3xf32>, %y: tensor<3xf32>) -> tensor<2x3xf32> {
  // expected-error @+1 {{broadcast_dimensions}}
  %0 = chlo.broadcast_add %x, %y {broadcast_dimensions = array<i64: 2>} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

func.func @too_many_dimensions(%x: tensor<3x3xf32>, %y: tensor<3xf32>) -> tensor<3x3xf32> {
  // expected-error @+1 {{cannot broadcast [3] to [3,3]}}
  %0 = chlo.broadcast_add %x, %y {broadcast_dimensions = array<i64: 0, 1>} : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// -----

func.func @unranked(%x: tensor<*xf32>, %y: tensor<3xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{whose rank is unknown}}
  %0 = chlo.broadcast_add %x, %y : (tensor<*xf32>, tensor<3xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
