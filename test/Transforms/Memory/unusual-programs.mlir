// RUN: mhlo-ext-opt %s --split-input-file -xla-optimize | FileCheck %s
// RUN: mhlo-ext-opt %s --split-input-file -xla-domain-isolate -xla-layout-assign | FileCheck %s
// RUN: mhlo-ext-opt %s --split-input-file -xla-rematerialize=report=%t.json | FileCheck %s

// CHECK-LABEL: func @empty
// CHECK: return
func.func @empty() {
  return
}

// -----

// CHECK-LABEL: func @if_without_else
// CHECK: memref.store
func.func @if_without_else(%p: i1, %m: memref<f32>, %x: f32) {
  scf.if %p {
    memref.store %x, %m[] : memref<f32>
  }
  return
}

// -----

// CHECK-LABEL: func @while_without_state
// CHECK: scf.condition
func.func @while_without_state(%p: i1) {
  scf.while : () -> () {
    scf.condition(%p)
  } do {
    scf.yield
  }
  return
}

// -----

// CHECK-LABEL: func @while_that_changes_its_types
// CHECK: scf.condition
func.func @while_that_changes_its_types(%p: i1, %x: tensor<4xf32>) -> (tensor<8xf32>, tensor<4xf32>) {
  %0:2 = scf.while (%y = %x) : (tensor<4xf32>) -> (tensor<8xf32>, tensor<4xf32>) {
    %z = tensor.empty() : tensor<8xf32>
    scf.condition(%p) %z, %y : tensor<8xf32>, tensor<4xf32>
  } do {
  ^bb0(%z: tensor<8xf32>, %y: tensor<4xf32>):
    scf.yield %y : tensor<4xf32>
  }
  return %0#0, %0#1 : tensor<8xf32>, tensor<4xf32>
}

// -----

// CHECK-LABEL: func @forall_without_results
// CHECK: scf.forall
func.func @forall_without_results(%n: index) {
  scf.forall (%i) in (%n) {
  }
  return
}

// -----

// CHECK-LABEL: func @region_of_two_blocks
// CHECK: math.exp
func.func @region_of_two_blocks(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = scf.execute_region -> tensor<4xf32> {
    cf.br ^next
  ^next:
    %y = math.exp %x : tensor<4xf32>
    scf.yield %y : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func @unranked
// CHECK: tosa.reduce_sum
func.func @unranked(%x: tensor<*xf32>) -> tensor<4xf32> {
  %0 = tosa.abs %x : (tensor<*xf32>) -> tensor<*xf32>
  %1 = tosa.reduce_sum %0 {axis = 0 : i32} : (tensor<*xf32>) -> tensor<*xf32>
  %2 = tensor.cast %1 : tensor<*xf32> to tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func @linalg_on_buffers
// CHECK: linalg.exp
func.func @linalg_on_buffers(%a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.exp ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

// CHECK-LABEL: func @blocks_of_other_types
// CHECK: tosa.abs
func.func @blocks_of_other_types(%x: tensor<4xf32>, %p: tensor<i1>) -> tensor<*xf32> {
  %0 = "tosa.while_loop"(%x) ({
  ^bb0(%a: tensor<?xf32>):
    tosa.yield %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<?xf32>):
    %b = tosa.abs %a : (tensor<?xf32>) -> tensor<*xf32>
    tosa.yield %b : tensor<*xf32>
  }) : (tensor<4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
