// The plugin relies on the names of mlir-opt's own options, so this runs the stock tool.
// RUN: mlir-opt --load-dialect-plugin=%plugin -xla-domain-isolate %s | FileCheck %s
// RUN: mlir-opt --load-dialect-plugin=%plugin -cse -xla-domain-isolate -canonicalize %s | FileCheck %s
// RUN: mlir-opt --load-dialect-plugin=%plugin --pass-pipeline='builtin.module(xla-domain-isolate)' %s | FileCheck %s
// RUN: mlir-opt --load-dialect-plugin=%plugin --load-pass-plugin=%plugin -xla-optimize=keep-domains %s | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-SAME:    (%[[X:[^:]+]]:
// CHECK-NEXT:    %[[FENCED:.+]] = mhlo_ext.domain %[[X]]
// CHECK-NEXT:    stablehlo.negate %[[FENCED]]
func.func @main(%x: tensor<4xf32> {mhlo.sharding = "{maximal device=0}"}) -> tensor<4xf32> {
  %0 = stablehlo.negate %x {mhlo.sharding = "{maximal device=1}"} : tensor<4xf32>
  return %0 : tensor<4xf32>
}
