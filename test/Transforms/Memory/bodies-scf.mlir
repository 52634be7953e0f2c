// RUN: mhlo-ext-opt %s --split-input-file -xla-memory-schedule=report=- | FileCheck %s

// As written, each body needs 800 + 1200 + 4 bytes; with %b and %d first, it
// needs 1200 + 4. Scalars that are not tensors are free.

// Beside %x.
// CHECK:      "version"
// CHECK-NEXT: "peak_bytes": 1604,
// CHECK-NEXT: "input_order_peak_bytes": 2404,
// CHECK:      func @
// CHECK:      scf.execute_region
// CHECK:      tosa.concat
// CHECK-NEXT: tosa.reduce_sum
// CHECK-NEXT: tosa.concat
// CHECK-NEXT: tosa.reduce_sum
func.func @region(%x: tensor<100xf32>) -> tensor<1xf32> {
  %0 = scf.execute_region -> tensor<1xf32> {
    %a = tosa.concat %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>) -> tensor<200xf32>
    %b = tosa.concat %x, %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>, tensor<100xf32>) -> tensor<300xf32>
    %c = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<200xf32>) -> tensor<1xf32>
    %d = tosa.reduce_sum %b {axis = 0 : i32} : (tensor<300xf32>) -> tensor<1xf32>
    %e = tosa.add %c, %d : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    scf.yield %e : tensor<1xf32>
  }
  return %0 : tensor<1xf32>
}

// -----

// Beside %x.
// CHECK:      "version"
// CHECK-NEXT: "peak_bytes": 1604,
// CHECK-NEXT: "input_order_peak_bytes": 2404,
// CHECK:      func @
// CHECK:      scf.if
// CHECK:      tosa.concat
// CHECK-NEXT: tosa.reduce_sum
// CHECK-NEXT: tosa.concat
// CHECK-NEXT: tosa.reduce_sum
func.func @if(%x: tensor<100xf32>, %p: i1) -> tensor<1xf32> {
  %0 = scf.if %p -> tensor<1xf32> {
    %a = tosa.concat %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>) -> tensor<200xf32>
    %b = tosa.concat %x, %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>, tensor<100xf32>) -> tensor<300xf32>
    %c = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<200xf32>) -> tensor<1xf32>
    %d = tosa.reduce_sum %b {axis = 0 : i32} : (tensor<300xf32>) -> tensor<1xf32>
    %e = tosa.add %c, %d : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    scf.yield %e : tensor<1xf32>
  } else {
    %e = tensor.empty() : tensor<1xf32>
    scf.yield %e : tensor<1xf32>
  }
  return %0 : tensor<1xf32>
}

// -----

// Beside %x.
// CHECK:      "version"
// CHECK-NEXT: "peak_bytes": 1604,
// CHECK-NEXT: "input_order_peak_bytes": 2404,
// CHECK:      func @
// CHECK:      default
// CHECK:      tosa.concat
// CHECK-NEXT: tosa.reduce_sum
// CHECK-NEXT: tosa.concat
// CHECK-NEXT: tosa.reduce_sum
func.func @switch(%x: tensor<100xf32>, %p: index) -> tensor<1xf32> {
  %0 = scf.index_switch %p -> tensor<1xf32>
  case 0 {
    %e = tensor.empty() : tensor<1xf32>
    scf.yield %e : tensor<1xf32>
  }
  default {
    %a = tosa.concat %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>) -> tensor<200xf32>
    %b = tosa.concat %x, %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>, tensor<100xf32>) -> tensor<300xf32>
    %c = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<200xf32>) -> tensor<1xf32>
    %d = tosa.reduce_sum %b {axis = 0 : i32} : (tensor<300xf32>) -> tensor<1xf32>
    %e = tosa.add %c, %d : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    scf.yield %e : tensor<1xf32>
  }
  return %0 : tensor<1xf32>
}

// -----

// Beside %x and the state.
// CHECK:      "version"
// CHECK-NEXT: "peak_bytes": 1608,
// CHECK-NEXT: "input_order_peak_bytes": 2408,
// CHECK:      func @
// CHECK:      scf.for
// CHECK:      tosa.concat
// CHECK-NEXT: tosa.reduce_sum
// CHECK-NEXT: tosa.concat
// CHECK-NEXT: tosa.reduce_sum
func.func @for(%x: tensor<100xf32>) -> tensor<1xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %start = tensor.empty() : tensor<1xf32>
  %0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%y = %start) -> tensor<1xf32> {
    %a = tosa.concat %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>) -> tensor<200xf32>
    %b = tosa.concat %x, %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>, tensor<100xf32>) -> tensor<300xf32>
    %c = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<200xf32>) -> tensor<1xf32>
    %d = tosa.reduce_sum %b {axis = 0 : i32} : (tensor<300xf32>) -> tensor<1xf32>
    %e = tosa.add %c, %d : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %next = arith.addf %y, %e : tensor<1xf32>
    scf.yield %next : tensor<1xf32>
  }
  return %0 : tensor<1xf32>
}

// -----

// Beside %x and the state.
// CHECK:      "version"
// CHECK-NEXT: "peak_bytes": 1608,
// CHECK-NEXT: "input_order_peak_bytes": 2408,
// CHECK:      func @
// CHECK:      scf.while
// CHECK:      tosa.concat
// CHECK-NEXT: tosa.reduce_sum
// CHECK-NEXT: tosa.concat
// CHECK-NEXT: tosa.reduce_sum
func.func @while(%x: tensor<100xf32>, %p: i1) -> tensor<1xf32> {
  %start = tensor.empty() : tensor<1xf32>
  %0 = scf.while (%y = %start) : (tensor<1xf32>) -> tensor<1xf32> {
    scf.condition(%p) %y : tensor<1xf32>
  } do {
  ^bb0(%y: tensor<1xf32>):
    %a = tosa.concat %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>) -> tensor<200xf32>
    %b = tosa.concat %x, %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>, tensor<100xf32>) -> tensor<300xf32>
    %c = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<200xf32>) -> tensor<1xf32>
    %d = tosa.reduce_sum %b {axis = 0 : i32} : (tensor<300xf32>) -> tensor<1xf32>
    %e = tosa.add %c, %d : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %next = arith.addf %y, %e : tensor<1xf32>
    scf.yield %next : tensor<1xf32>
  }
  return %0 : tensor<1xf32>
}

// -----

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
