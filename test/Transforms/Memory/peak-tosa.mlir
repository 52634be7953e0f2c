// RUN: mhlo-ext-opt %s --split-input-file -xla-memory-schedule='algorithm=keep report=-' -o /dev/null | FileCheck %s

// One array serves the whole chain.
// CHECK: "input_order_peak_bytes": 800,
func.func @elementwise(%x: tensor<100xf32>) -> tensor<100xf32> {
  %0 = tosa.abs %x : (tensor<100xf32>) -> tensor<100xf32>
  %1 = tosa.exp %0 : (tensor<100xf32>) -> tensor<100xf32>
  %2 = tosa.add %x, %1 : (tensor<100xf32>, tensor<100xf32>) -> tensor<100xf32>
  return %2 : tensor<100xf32>
}

// -----

// CHECK: "input_order_peak_bytes": 1200,
func.func @reverse_needs_its_own(%x: tensor<100xf32>) -> tensor<100xf32> {
  %0 = tosa.abs %x : (tensor<100xf32>) -> tensor<100xf32>
  %1 = tosa.reverse %0 {axis = 0 : i32} : (tensor<100xf32>) -> tensor<100xf32>
  return %1 : tensor<100xf32>
}

// -----

// CHECK: "input_order_peak_bytes": 400,
func.func @constant_is_free() -> tensor<100xf32> {
  %0 = "tosa.const"() <{values = dense<1.0> : tensor<100xf32>}> : () -> tensor<100xf32>
  %1 = tosa.exp %0 : (tensor<100xf32>) -> tensor<100xf32>
  return %1 : tensor<100xf32>
}

// -----

// The arguments, and the larger branch: 401 + 1200 + 4.
// CHECK: "input_order_peak_bytes": 1605,
func.func @cond_if(%c: tensor<i1>, %x: tensor<100xf32>) -> tensor<1xf32> {
  %0 = tosa.cond_if %c (%y = %x) : tensor<i1> (tensor<100xf32>) -> tensor<1xf32> {
  ^bb0(%y: tensor<100xf32>):
    %wide = tosa.concat %y, %y {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>) -> tensor<200xf32>
    %sum = tosa.reduce_sum %wide {axis = 0 : i32} : (tensor<200xf32>) -> tensor<1xf32>
    tosa.yield %sum : tensor<1xf32>
  } else {
  ^bb0(%y: tensor<100xf32>):
    %wide = tosa.concat %y, %y, %y {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>, tensor<100xf32>) -> tensor<300xf32>
    %sum = tosa.reduce_sum %wide {axis = 0 : i32} : (tensor<300xf32>) -> tensor<1xf32>
    tosa.yield %sum : tensor<1xf32>
  }
  return %0 : tensor<1xf32>
}

// -----

// The argument, the state, and the body: 400 + 4 + 1200 + 4.
// CHECK: "input_order_peak_bytes": 1608,
func.func @while_loop(%x: tensor<100xf32>) -> tensor<1xf32> {
  %start = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<100xf32>) -> tensor<1xf32>
  %0 = tosa.while_loop (%y = %start) : (tensor<1xf32>) -> tensor<1xf32> {
    %more = tosa.greater %y, %y : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
    tosa.yield %more : tensor<1xi1>
  } do {
  ^bb0(%y: tensor<1xf32>):
    %wide = tosa.concat %x, %x, %x {axis = 0 : i32} : (tensor<100xf32>, tensor<100xf32>, tensor<100xf32>) -> tensor<300xf32>
    %sum = tosa.reduce_sum %wide {axis = 0 : i32} : (tensor<300xf32>) -> tensor<1xf32>
    %next = tosa.add %y, %sum : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    tosa.yield %next : tensor<1xf32>
  }
  return %0 : tensor<1xf32>
}
