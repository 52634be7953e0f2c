// RUN: sh %S/Inputs/round_trip.sh %s %t
// RUN: mhlo-ext-opt %s -xla-optimize | grep -F "sdy.all_to_all"

module {
  sdy.mesh @mesh = <["x"=2, "y"=2]>
  func.func @main(%arg0: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}, {}]>}) -> tensor<8x8xf32> {
    %0 = sdy.all_gather [{"x"}, {}] %arg0 out_sharding=<@mesh, [{}, {}]> : tensor<8x8xf32>
    %1 = sdy.all_slice [{"y"}, {}] %0 out_sharding=<@mesh, [{"y"}, {}]> : tensor<8x8xf32>
    %2 = sdy.all_to_all [{"y"}: 0->1] %1 out_sharding=<@mesh, [{}, {"y"}]> : tensor<8x8xf32>
    %3 = sdy.collective_permute %2 out_sharding=<@mesh, [{}, {"x"}]> : tensor<8x8xf32>
    %4 = sdy.sharded_to_unreduced [{}, {"x"}] %3 out_sharding=<@mesh, [{}, {}], unreduced={"x"}> : tensor<8x8xf32>
    %5 = sdy.all_reduce {"x"} %4 out_sharding=<@mesh, [{}, {}]> : tensor<8x8xf32>
    %6 = sdy.replicated_to_unreduced {"y"} %5 out_sharding=<@mesh, [{}, {}], unreduced={"y"}> : tensor<8x8xf32>
    %7 = sdy.reduce_scatter [{"y"}, {}] %6 out_sharding=<@mesh, [{"y"}, {}]> : tensor<8x8xf32>
    %8 = sdy.propagation_barrier %7 allowed_direction=BACKWARD : tensor<8x8xf32>
    %9 = sdy.named_computation<"layer">(%8) in_shardings=[<@mesh, [{"y"}, {}]>] (%arg1: tensor<8x8xf32>) {
      sdy.return %arg1 : tensor<8x8xf32>
    } : (tensor<8x8xf32>) -> tensor<8x8xf32>
    %10 = sdy.data_flow_edge %9 sharding=<@mesh, [{"y"}, {}]> : tensor<8x8xf32>
    %11 = sdy.constant dense<1.000000e+00> : tensor<8x8xf32>
    %12 = stablehlo.einsum %10, %11, config = "ab,bc->ac" : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
    %13 = stablehlo.unary_einsum %12, config = "ab->ba" : (tensor<8x8xf32>) -> tensor<8x8xf32>
    %14 = stablehlo.convert %13 : (tensor<8x8xf32>) -> tensor<8x8xcomplex<f32>>
    %15 = chlo._asin_acos_kernel %14 : tensor<8x8xcomplex<f32>> -> tensor<8x8xcomplex<f32>>
    return %13 : tensor<8x8xf32>
  }
}
