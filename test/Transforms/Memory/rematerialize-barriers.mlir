// RUN: mhlo-ext-opt %s -xla-rematerialize | FileCheck %s --check-prefix=THREE --implicit-check-not=barrier
// RUN: mhlo-ext-opt %s -xla-rematerialize -cse | FileCheck %s --check-prefix=ONE
// RUN: mhlo-ext-opt %s -xla-rematerialize=barriers -cse -canonicalize | FileCheck %s --check-prefix=THREE
// RUN: mhlo-ext-opt %s -xla-rematerialize=barriers -cse -xla-memory-schedule='algorithm=keep report=-' -o /dev/null | FileCheck %s --check-prefix=PEAK

// THREE-COUNT-3: stablehlo.broadcast_in_dim
// THREE-NOT:     stablehlo.broadcast_in_dim
// ONE:           stablehlo.broadcast_in_dim
// ONE-NOT:       stablehlo.broadcast_in_dim

// %p, a copy of %a, and an operand and a result of @use.
// PEAK:      "version"
// PEAK-NEXT: "peak_bytes": 5200,
func.func @main(%p: tensor<100xf32>) -> tensor<100xf32> {
  %a = stablehlo.broadcast_in_dim %p, dims = [0] : (tensor<100xf32>) -> tensor<100x10xf32>
  %0 = stablehlo.custom_call @use(%a) : (tensor<100x10xf32>) -> tensor<100xf32>
  %1 = stablehlo.custom_call @grow(%0) : (tensor<100xf32>) -> tensor<1000xf32>
  %2 = stablehlo.custom_call @shrink(%1) : (tensor<1000xf32>) -> tensor<100xf32>
  %3 = stablehlo.custom_call @use(%a, %2) : (tensor<100x10xf32>, tensor<100xf32>) -> tensor<100xf32>
  %4 = stablehlo.custom_call @grow(%3) : (tensor<100xf32>) -> tensor<1000xf32>
  %5 = stablehlo.custom_call @shrink(%4) : (tensor<1000xf32>) -> tensor<100xf32>
  %6 = stablehlo.custom_call @use(%a, %5) : (tensor<100x10xf32>, tensor<100xf32>) -> tensor<100xf32>
  return %6 : tensor<100xf32>
}
