// RUN: sh %S/Inputs/round_trip.sh %s %t

module {
  func.func @main(%arg0: tensor<4xf32>, %arg1: tensor<4xi1>, %arg2: tensor<f32>) -> tensor<4xf32> {
    %0 = stablehlo.constant dense<[1.000000e+00, 2.000000e+00, 0x7F800000, -0.000000e+00]> : tensor<4xf32>
    %1 = stablehlo.add %arg0, %0 {mhlo.sharding = "{replicated}"} : tensor<4xf32>
    %2 = stablehlo.convert %arg0 : (tensor<4xf32>) -> tensor<4xbf16>
    %3 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
    %4 = stablehlo.compare LT, %arg0, %1, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %5 = stablehlo.compare EQ, %arg0, %1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %6 = stablehlo.select %arg1, %arg0, %1 : tensor<4xi1>, tensor<4xf32>
    %7 = stablehlo.clamp %arg2, %arg0, %arg2 : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %8 = stablehlo.complex %arg0, %1 : tensor<4xcomplex<f32>>
    %9 = stablehlo.real %8 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
    %10 = stablehlo.reduce_precision %arg0, format = e5m10 : tensor<4xf32>
    %11 = stablehlo.is_finite %arg0 : (tensor<4xf32>) -> tensor<4xi1>
    %12 = stablehlo.bitcast_convert %arg0 : (tensor<4xf32>) -> tensor<4x4xui8>
    return %6 : tensor<4xf32>
  }
}
