// RUN: sh %S/Inputs/round_trip.sh %s %t

module {
  func.func @main(%arg0: tensor<4xf32>, %arg1: tensor<4x4xf32>) {
    %0 = chlo.erf_inv %arg0 : tensor<4xf32> -> tensor<4xf32>
    %1 = chlo.next_after %arg0, %0 : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
    %values, %indices = chlo.top_k(%arg0, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
    %2 = chlo.broadcast_add %arg1, %arg0 {broadcast_dimensions = array<i64: 1>} : (tensor<4x4xf32>, tensor<4xf32>) -> tensor<4x4xf32>
    %3 = chlo.broadcast_compare %arg1, %arg0 {comparison_direction = #chlo<comparison_direction LT>} : (tensor<4x4xf32>, tensor<4xf32>) -> tensor<4x4xi1>
    %4 = "chlo.constant_like"(%arg0) <{value = 1.000000e+00 : f32}> : (tensor<4xf32>) -> tensor<4xf32>
    return
  }
}
