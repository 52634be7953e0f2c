// RUN: mhlo-ext-opt %s -xla-layout-assign -xla-layout-verify | FileCheck %s --implicit-check-not=mhlo_ext.copy
// RUN: mhlo-ext-opt %s -xla-layout-assign=algorithm=propagate | FileCheck %s --implicit-check-not=mhlo_ext.copy
// RUN: mhlo-ext-opt %s -xla-optimize | FileCheck %s --check-prefix=PHYSICAL --implicit-check-not=mhlo_ext

// CHECK-LABEL: func @attribute
// CHECK-NEXT:    mhlo_ext.copy {{.*}}"{0,1}"
// CHECK-NEXT:    stablehlo.negate {{.*}}mhlo_ext.layout = #mhlo_ext.layout<"{0,1}">
// CHECK-NEXT:    mhlo_ext.copy
// PHYSICAL:      stablehlo.negate %{{[^ ]+}} : tensor<3x2xf32>
func.func @attribute(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.negate %x {mhlo_ext.pin = #mhlo_ext.layout<"{0,1}">} : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// The free ends of the signature follow the pin.
// CHECK-LABEL: func @frontend_attribute
// CHECK-SAME:    {mhlo.layout_mode = "{0,1}"{{.*}} -> (tensor<2x3xf32> {mhlo.layout_mode = "{0,1}"
// PHYSICAL:      stablehlo.abs {{.*}}mhlo.frontend_attributes = {other = "kept"}} : tensor<3x2xf32>
func.func @frontend_attribute(%x: tensor<2x3xf32> {mhlo.layout_mode = "auto"}) -> (tensor<2x3xf32> {mhlo.layout_mode = "auto"}) {
  %0 = stablehlo.abs %x {mhlo.frontend_attributes = {mhlo_ext_pin = "{0,1}", other = "kept"}} : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
