// RUN: mhlo-ext-opt %s -xla-memory-schedule=report=- -o /dev/null | FileCheck %s

// CHECK:      "peak_bytes": 16
// CHECK:      "unknown_sizes": [
// CHECK-NEXT:   {
// CHECK-NEXT:     "bytes": 12
// CHECK-NEXT:     "type": "tensor<?x3xf32>"
// CHECK-NOT:    "bytes"
// CHECK:      "timeline"
func.func @main(%x: tensor<?x3xf32>) -> tensor<i32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  return %0 : tensor<i32>
}
