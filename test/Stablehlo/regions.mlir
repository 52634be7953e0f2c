// RUN: sh %S/Inputs/round_trip.sh %s %t

module {
  func.func @reductions(%arg0: tensor<4xf32>, %arg1: tensor<f32>) {
    %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
    %1 = stablehlo.reduce(%arg0 init: %arg1) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
     reducer(%arg2: tensor<f32>, %arg3: tensor<f32>) {
      %5 = stablehlo.subtract %arg3, %arg2 : tensor<f32>
      stablehlo.return %5 : tensor<f32>
    }
    %2 = stablehlo.reduce(%arg0 init: %arg1) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
     reducer(%arg2: tensor<f32>, %arg3: tensor<f32>) {
      %5 = stablehlo.add %arg2, %arg3 {mhlo.sharding = "{manual}"} : tensor<f32>
      stablehlo.return %5 : tensor<f32>
    }
    %3:2 = stablehlo.reduce(%arg0 init: %arg1), (%arg0 init: %0) across dimensions = [0] : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
     reducer(%arg2: tensor<f32>, %arg4: tensor<f32>) (%arg3: tensor<f32>, %arg5: tensor<f32>) {
      stablehlo.return %arg3, %arg4 : tensor<f32>, tensor<f32>
    }
    %4 = "stablehlo.sort"(%arg0) <{dimension = 0 : i64, is_stable = true}> ({
    ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
      %5 = stablehlo.compare GT, %arg2, %arg3 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %5 : tensor<i1>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    return
  }
  func.func @control_flow(%arg0: tensor<i1>, %arg1: tensor<i32>, %arg2: tensor<f32>) {
    %0:2 = stablehlo.while(%arg3 = %arg0, %arg4 = %arg2) : tensor<i1>, tensor<f32> attributes {mhlo.frontend_attributes = {k = "v"}}
    cond {
      stablehlo.return %arg3 : tensor<i1>
    } do {
      %2 = stablehlo.add %arg4, %arg2 : tensor<f32>
      stablehlo.return %arg3, %2 : tensor<i1>, tensor<f32>
    }
    %1 = "stablehlo.case"(%arg1) ({
      stablehlo.return %arg2 : tensor<f32>
    }, {
      stablehlo.return %0#1 : tensor<f32>
    }) : (tensor<i32>) -> tensor<f32>
    return
  }
}
