func.func @main(%x: tensor<8x4xf32>, %w: tensor<8x6xf32>, %bias: tensor<6xf32>) -> tensor<4x6xf32> {
  %t = stablehlo.transpose host %x {permutation = array<i64: 1, 0>} : (tensor<8x4xf32>) -> tensor<4x8xf32>
  %d = stablehlo.dot_general host %t, %w {
    dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>,
    mhlo.sharding = "{devices=[2,1]<=[2]}"
  } : (tensor<4x8xf32>, tensor<8x6xf32>) -> tensor<4x6xf32>
  %y = chlo.broadcast_add %d, %bias : (tensor<4x6xf32>, tensor<6xf32>) -> tensor<4x6xf32>
  return %y : tensor<4x6xf32>
}
