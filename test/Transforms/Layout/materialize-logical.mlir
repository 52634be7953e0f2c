// RUN: mhlo-ext-opt %s -xla-layout-assign -xla-layout-materialize | mhlo-ext-opt | FileCheck %s --implicit-check-not=mhlo_ext
// RUN: mhlo-ext-opt %s -xla-optimize | mhlo-ext-opt | FileCheck %s --implicit-check-not=mhlo_ext

// Ops and types that cannot be permuted see their arrays as written.
#ba = #mhlo_ext.layout<"{0,1}">

// CHECK-LABEL: func @ops
// CHECK:         %[[TURNED:.+]] = stablehlo.negate {{.*}} tensor<4x2xf32>
// CHECK-NEXT:    %[[BACK:.+]] = stablehlo.transpose %[[TURNED]], dims = [1, 0]
// CHECK-DAG:     stablehlo.fft %[[BACK]]
// CHECK-DAG:     stablehlo.custom_call @f(%[[BACK]])
// CHECK-DAG:     stablehlo.tuple %[[BACK]]
func.func @ops(%x: tensor<2x4xf32>) -> (tensor<2x3xcomplex<f32>>, tensor<2x4xf32>, tuple<tensor<2x4xf32>>) {
  %0 = stablehlo.negate %x {mhlo_ext.pin = #ba} : tensor<2x4xf32>
  %1 = stablehlo.fft %0, type = RFFT, length = [4] : (tensor<2x4xf32>) -> tensor<2x3xcomplex<f32>>
  %2 = stablehlo.custom_call @f(%0) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %3 = stablehlo.tuple %0 : tuple<tensor<2x4xf32>>
  return %1, %2, %3 : tensor<2x3xcomplex<f32>>, tensor<2x4xf32>, tuple<tensor<2x4xf32>>
}

// CHECK-LABEL: func @bounded
// CHECK-NEXT:    stablehlo.negate {{.*}} tensor<?x3xf32, #stablehlo.bounds<4, ?>>
// CHECK-NEXT:    return
!bounded = tensor<?x3xf32, #stablehlo.bounds<4, ?>>
func.func @bounded(%x: !bounded) -> !bounded {
  %0 = stablehlo.negate %x {mhlo_ext.pin = #ba} : !bounded
  return %0 : !bounded
}

// CHECK-LABEL: func @quantized
// CHECK-NEXT:    stablehlo.negate {{.*}} tensor<2x3x!quant.uniform<i8:f32:0,
// CHECK-NEXT:    return
!by_row = tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
func.func @quantized(%x: !by_row) -> !by_row {
  %0 = stablehlo.negate %x {mhlo_ext.pin = #ba} : !by_row
  return %0 : !by_row
}
