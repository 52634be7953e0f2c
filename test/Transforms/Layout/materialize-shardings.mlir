// RUN: mhlo-ext-opt %s --split-input-file -xla-optimize | FileCheck %s --implicit-check-not=mhlo_ext
// RUN: mhlo-ext-opt %s --split-input-file -xla-optimize=keep-domains -xla-domain-verify | FileCheck %s --check-prefix=KEPT

// Device 3i+j holds tile (i, j), which becomes tile (j, i).
// CHECK-LABEL: func @tiled
// CHECK-SAME:    tensor<4x6xf32> {mhlo.sharding = "{devices=[2,3]<=[6]}"}
// CHECK:         stablehlo.negate {{.*}}"{devices=[3,2]{{<=\[2,3\]T\(1,0\)|0,3,1,4,2,5}}}"} : tensor<6x4xf32>
// KEPT-LABEL:  func @tiled
// KEPT:          stablehlo.negate
// KEPT-NEXT:     stablehlo.transpose
// KEPT-NEXT:     mhlo_ext.domain {{.*}}devices=[2,3]{{.*}} tensor<4x6xf32>
func.func @tiled(%x: tensor<4x6xf32> {mhlo.sharding = "{devices=[2,3]<=[6]}"}) -> tensor<4x6xf32> {
  %0 = stablehlo.negate %x {mhlo.sharding = "{devices=[2,3]<=[6]}", mhlo_ext.pin = #mhlo_ext.layout<"{0,1}">} : tensor<4x6xf32>
  %1 = stablehlo.abs %0 {mhlo.sharding = "{replicated}", mhlo_ext.pin = #mhlo_ext.layout<"{0,1}">} : tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}

// -----

// CHECK-LABEL: func @shardy
// CHECK:         stablehlo.negate {{.*}}<@grid, [{?}, {"a"}, {"b"}]>{{.*}} tensor<6x2x4xf32>
// CHECK-NEXT:    sdy.sharding_constraint %{{.+}} <@grid, [{"a"}, {"b", ?}, {}]> : tensor<6x2x4xf32>
#cab = #mhlo_ext.layout<"{1,0,2}">
sdy.mesh @grid = <["a"=2, "b"=2]>
func.func @shardy(%x: tensor<2x4x6xf32>) -> tensor<2x4x6xf32> {
  %0 = stablehlo.negate %x {mhlo_ext.pin = #cab, sdy.sharding = #sdy.sharding_per_value<[<@grid, [{"a"}, {"b"}, {?}]>]>} : tensor<2x4x6xf32>
  %1 = sdy.sharding_constraint %0 <@grid, [{"b", ?}, {}, {"a"}]> : tensor<2x4x6xf32>
  %2 = stablehlo.abs %1 {mhlo_ext.pin = #cab} : tensor<2x4x6xf32>
  return %2 : tensor<2x4x6xf32>
}
