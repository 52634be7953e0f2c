// RUN: mhlo-ext-opt %s --split-input-file -xla-memory-schedule=report=- | FileCheck %s

// As written, each body needs 800 + 1200 + 4 bytes; with %b and %d first, it
// needs 1200 + 4. Scalars that are not tensors are free.

// Beside %x and the shared output.
// CHECK:      "version"
// CHECK-NEXT: "peak_bytes": 1620,
// CHECK-NEXT: "input_order_peak_bytes": 2420,
// CHECK:      func @
// CHECK:      scf.forall
// CHECK:      tosa.concat
// CHECK-NEXT: tosa.reduce_sum
// CHECK-NEXT: tosa.concat
// CHECK-NEXT: tosa.reduce_sum
func.func @forall(%x: tensor<100xf32>) -> tensor<4xf32> {
  %start = tensor.empty() : tensor<4xf32>
  %0 = scf.forall (%i) in (4) shared_outs(%y = %start) -> tensor<4xf32> {
    %a = tosa.concat %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>) -> tensor<200xf32>
    %b = tosa.concat %x, %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>, tensor<100xf32>) -> tensor<300xf32>
    %c = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<200xf32>) -> tensor<1xf32>
    %d = tosa.reduce_sum %b {axis = 0 : i32} : (tensor<300xf32>) -> tensor<1xf32>
    %e = tosa.add %c, %d : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %e into %y[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %0 : tensor<4xf32>
}
