// RUN: mhlo-ext-opt %s -xla-domain-isolate -xla-domain-isolate=kind=test.stage -xla-domain-verify -o %t
// RUN: FileCheck %s --check-prefix=BOTH < %t
// RUN: mhlo-ext-opt %t -xla-domain-isolate -xla-domain-isolate=kind=test.stage | diff %t -
// RUN: mhlo-ext-opt %t -xla-domain-remove | FileCheck %s --check-prefix=STAGE
// RUN: mhlo-ext-opt %t -xla-domain-remove=kind=test.stage | FileCheck %s --check-prefix=SHARDING
// Either order of removal restores the module.
// RUN: mhlo-ext-opt %s -o %t.before
// RUN: mhlo-ext-opt %t -xla-domain-remove -xla-domain-remove=kind=test.stage | diff %t.before -
// RUN: mhlo-ext-opt %t -xla-domain-remove=kind=test.stage -xla-domain-remove | diff %t.before -

// BOTH:      %[[FIRST:.+]] = stablehlo.negate
// BOTH-NEXT: %[[INNER:.+]] = mhlo_ext.domain %[[FIRST]], kind = "sharding"
// BOTH-NEXT: %[[OUTER:.+]] = mhlo_ext.domain %[[INNER]], kind = "test.stage", operand_side = "load", user_side = "store"
// BOTH-NEXT: stablehlo.abs %[[OUTER]]

// STAGE:      %[[FIRST:.+]] = stablehlo.negate
// STAGE-NEXT: %[[D:.+]] = mhlo_ext.domain %[[FIRST]], kind = "test.stage"
// STAGE-NEXT: stablehlo.abs %[[D]]

// SHARDING:      %[[FIRST:.+]] = stablehlo.negate
// SHARDING-NEXT: %[[D:.+]] = mhlo_ext.domain %[[FIRST]], kind = "sharding"
// SHARDING-NEXT: stablehlo.abs %[[D]]
func.func @main(%x: tensor<4xf32> {mhlo.sharding = "{maximal device=0}", test.stage = "load"}) -> tensor<4xf32> {
  %0 = stablehlo.negate %x {mhlo.sharding = "{maximal device=0}", test.stage = "load"} : tensor<4xf32>
  %1 = stablehlo.abs %0 {mhlo.sharding = "{maximal device=1}", test.stage = "store"} : tensor<4xf32>
  return %1 : tensor<4xf32>
}
