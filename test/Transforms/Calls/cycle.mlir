// RUN: not mhlo-ext-opt %s -xla-inline 2>&1 | FileCheck %s
// RUN: not mhlo-ext-opt %s -xla-layout-assign 2>&1 | FileCheck %s
// RUN: not mhlo-ext-opt %s -xla-memory-schedule 2>&1 | FileCheck %s
// RUN: not mhlo-ext-opt %s -xla-optimize=summary 2>&1 | FileCheck %s

// CHECK: cycle.mlir:{{[0-9]+}}:{{[0-9]+}}: error: {{.*(ping|pong)}}
func.func @ping(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = call @pong(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func private @pong(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = call @ping(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
