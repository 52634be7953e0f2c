// RUN: mhlo-ext-opt %s -inline | FileCheck %s

// CHECK-LABEL: func @func_call_is_inlined
// CHECK-SAME:    (%[[X:[^:]+]]:
// CHECK-NEXT:    %[[COPY:.+]] = mhlo_ext.copy %[[X]] {{.*}}{0,1}
// CHECK-NEXT:    %[[NEGATED:.+]] = stablehlo.negate %[[COPY]]
// CHECK-NEXT:    return %[[NEGATED]]
func.func @func_call_is_inlined(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = call @callee(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @hlo_call_stays
// CHECK-NEXT:    mhlo_ext.call %{{.+}}, callee = @callee
// CHECK:       func private @callee
func.func @hlo_call_stays(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = mhlo_ext.call %x, callee = @callee : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

func.func private @callee(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = mhlo_ext.copy %x {mhlo_ext.layout = #mhlo_ext.layout<"{0,1}">} : tensor<2x3xf32>
  %1 = stablehlo.negate %0 : tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
