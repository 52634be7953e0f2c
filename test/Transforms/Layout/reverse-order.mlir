// RUN: mhlo-ext-opt %s -xla-layout-assign='algorithm=propagate reverse-computation-order' | FileCheck %s --implicit-check-not=mhlo_ext.copy
// RUN: mhlo-ext-opt %s -xla-layout-assign=algorithm=propagate | FileCheck %s --check-prefix=CALLEES

sdy.mesh @line = <["a"=2]>

// CALLEES: mhlo_ext.copy
// CHECK-LABEL: func @main
// CHECK:         sdy.manual_computation
// CHECK-NEXT:      stablehlo.abs {{.*}}"{0,1}"
// CHECK:         stablehlo.while
// CHECK:           stablehlo.sine {{.*}}"{0,1}"
func.func @main(%x: tensor<4x3xf32> {mhlo.layout_mode = "{0,1}"}, %go: tensor<i1>) -> (tensor<4x3xf32> {mhlo.layout_mode = "{0,1}"}, tensor<4x3xf32> {mhlo.layout_mode = "{0,1}"}) {
  %0:2 = call @flip(%x, %go) : (tensor<4x3xf32>, tensor<i1>) -> (tensor<i1>, tensor<4x3xf32>)
  %1 = sdy.manual_computation(%x) in_shardings=[<@line, [{"a"}, {}]>] out_shardings=[<@line, [{"a"}, {}]>] manual_axes={"a"} (%part: tensor<2x3xf32>) {
    %2 = stablehlo.abs %part : tensor<2x3xf32>
    sdy.return %2 : tensor<2x3xf32>
  } : (tensor<4x3xf32>) -> tensor<4x3xf32>
  %3 = stablehlo.while(%s = %1) : tensor<4x3xf32>
  cond {
    stablehlo.return %0#0 : tensor<i1>
  } do {
    %4 = stablehlo.sine %s : tensor<4x3xf32>
    stablehlo.return %4 : tensor<4x3xf32>
  }
  return %0#1, %3 : tensor<4x3xf32>, tensor<4x3xf32>
}

// CHECK-LABEL: func private @flip
// CHECK-SAME:    tensor<4x3xf32> {mhlo_ext.layout = #mhlo_ext.layout<"{0,1}">}
// CHECK-NEXT:    stablehlo.negate {{.*}}"{0,1}"
func.func private @flip(%v: tensor<4x3xf32>, %go: tensor<i1>) -> (tensor<i1>, tensor<4x3xf32>) {
  %0 = stablehlo.negate %v : tensor<4x3xf32>
  return %go, %0 : tensor<i1>, tensor<4x3xf32>
}
