// RUN: mhlo-ext-opt %s --split-input-file -xla-memory-schedule='algorithm=keep report=-' -o /dev/null | FileCheck %s

// CHECK: "input_order_peak_bytes": 400,
func.func @empty_allocates() -> tensor<100xf32> {
  %0 = tensor.empty() : tensor<100xf32>
  return %0 : tensor<100xf32>
}

// -----

// CHECK: "input_order_peak_bytes": 1200,
func.func @destination_dies(%x: tensor<10x10xf32>, %y: tensor<10x10xf32>) -> tensor<10x10xf32> {
  %zero = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<10x10xf32>
  %1 = linalg.fill ins(%zero : f32) outs(%0 : tensor<10x10xf32>) -> tensor<10x10xf32>
  %2 = linalg.matmul ins(%x, %y : tensor<10x10xf32>, tensor<10x10xf32>) outs(%1 : tensor<10x10xf32>) -> tensor<10x10xf32>
  return %2 : tensor<10x10xf32>
}

// -----

// CHECK: "input_order_peak_bytes": 1200,
func.func @destination_lives_on(%x: tensor<100xf32>) -> (tensor<100xf32>, tensor<100xf32>) {
  %0 = tensor.empty() : tensor<100xf32>
  %1 = linalg.exp ins(%x : tensor<100xf32>) outs(%0 : tensor<100xf32>) -> tensor<100xf32>
  %2 = linalg.abs ins(%x : tensor<100xf32>) outs(%0 : tensor<100xf32>) -> tensor<100xf32>
  return %1, %2 : tensor<100xf32>, tensor<100xf32>
}

// -----

// CHECK: "input_order_peak_bytes": 1200,
func.func @input_is_not_taken(%x: tensor<100xf32>) -> tensor<100xf32> {
  %0 = math.exp %x : tensor<100xf32>
  %1 = linalg.abs ins(%0 : tensor<100xf32>) outs(%x : tensor<100xf32>) -> tensor<100xf32>
  return %1 : tensor<100xf32>
}

// -----

// CHECK: "input_order_peak_bytes": 400,
func.func @views(%x: tensor<100xf32>) -> tensor<?xf32> {
  %0 = tensor.expand_shape %x [[0, 1]] output_shape [10, 10] : tensor<100xf32> into tensor<10x10xf32>
  %1 = tensor.extract_slice %0[0, 0] [5, 10] [1, 1] : tensor<10x10xf32> to tensor<5x10xf32>
  %2 = tensor.collapse_shape %1 [[0, 1]] : tensor<5x10xf32> into tensor<50xf32>
  %3 = tensor.cast %2 : tensor<50xf32> to tensor<?xf32>
  return %3 : tensor<?xf32>
}

// -----

// CHECK: "input_order_peak_bytes": 1200,
func.func @view_keeps_its_source(%x: tensor<100xf32>) -> (tensor<1xf32>, tensor<100xf32>) {
  %0 = math.exp %x : tensor<100xf32>
  %1 = tensor.extract_slice %0[0] [1] [1] : tensor<100xf32> to tensor<1xf32>
  %2 = math.absf %0 : tensor<100xf32>
  return %1, %2 : tensor<1xf32>, tensor<100xf32>
}

// -----

// CHECK: "input_order_peak_bytes": 24,
// CHECK:      "unknown_sizes": [
// CHECK:        "type": "tensor<?x3xf32>"
// CHECK:        "op": "argument"
// CHECK:        "type": "tensor<?x3xf32>"
// CHECK:        "op": "math.exp"
// CHECK:      "copies_needed"
func.func @dynamic(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = math.exp %x : tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}
