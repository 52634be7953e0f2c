// RUN: mhlo-ext-opt %s -xla-optimize=keep-domains -xla-domain-verify | FileCheck %s

// A transpose inside a region must not leave its domains at odds.
// CHECK: stablehlo.negate {{.*}} tensor<6x4xf32>
func.func @main(%x: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %0 = stablehlo.negate %x {mhlo.sharding = "{devices=[2,1]<=[2]}", mhlo_ext.pin = #mhlo_ext.layout<"{0,1}">} : tensor<4x6xf32>
  %1 = stablehlo.abs %0 {mhlo_ext.pin = #mhlo_ext.layout<"{0,1}">} : tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}
