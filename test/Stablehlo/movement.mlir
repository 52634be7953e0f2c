// RUN: sh %S/Inputs/round_trip.sh %s %t

module {
  func.func @main(%arg0: tensor<4x4xf32>, %arg1: tensor<f32>, %arg2: tensor<i32>, %arg3: tensor<3x1xi32>, %arg4: tensor<?xf32, #stablehlo.bounds<4>>) {
    %0 = stablehlo.iota dim = 0 : tensor<4xf32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
    %2 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<4x4xf32>) -> tensor<4x4xf32>
    %3 = stablehlo.reverse %arg0, dims = [0] : tensor<4x4xf32>
    %4 = stablehlo.reshape %arg0 : (tensor<4x4xf32>) -> tensor<16xf32>
    %5 = stablehlo.slice %arg0 [0:4, 1:4:2] : (tensor<4x4xf32>) -> tensor<4x2xf32>
    %6 = stablehlo.concatenate %5, %5, dim = 1 : (tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<4x4xf32>
    %7 = stablehlo.pad %0, %arg1, low = [-1], high = [2], interior = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
    %8 = stablehlo.dynamic_slice %7, %arg2, sizes = [4] : (tensor<8xf32>, tensor<i32>) -> tensor<4xf32>
    %9 = stablehlo.dynamic_update_slice %0, %8, %arg2 : (tensor<4xf32>, tensor<4xf32>, tensor<i32>) -> tensor<4xf32>
    %10 = "stablehlo.gather"(%arg0, %arg3) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, indices_are_sorted = true, slice_sizes = array<i64: 1, 4>}> : (tensor<4x4xf32>, tensor<3x1xi32>) -> tensor<3x4xf32>
    %11 = stablehlo.get_dimension_size %arg4, dim = 0 : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<i32>
    %12 = stablehlo.tuple %arg1, %arg2 : tuple<tensor<f32>, tensor<i32>>
    %13 = stablehlo.get_tuple_element %12[1] : (tuple<tensor<f32>, tensor<i32>>) -> tensor<i32>
    return
  }
}
