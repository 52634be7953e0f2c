// DEFINE: %{schedule} = mhlo-ext-opt %s -xla-memory-schedule=algorithm
// RUN: %{schedule}=best | FileCheck %s --implicit-check-not=mhlo_ext
// RUN: %{schedule}=list | FileCheck %s
// RUN: %{schedule}=dfs | FileCheck %s
// RUN: %{schedule}=post-order | FileCheck %s
// RUN: %{schedule}=bfs | FileCheck %s

// CHECK-LABEL: func @effects_and_collectives
// CHECK: @first
// CHECK: stablehlo.collective_permute
// CHECK: call @declared
// CHECK: @last
func.func @effects_and_collectives(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %0 = stablehlo.negate %x : tensor<8xf32>
  %1 = stablehlo.custom_call @first(%0) {has_side_effect = true} : (tensor<8xf32>) -> tensor<8xf32>
  %2 = "stablehlo.collective_permute"(%x) <{source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<8xf32>) -> tensor<8xf32>
  %3 = call @declared() : () -> tensor<8xf32>
  stablehlo.custom_call @last() {has_side_effect = true} : () -> ()
  return %3, %2, %1 : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}
func.func private @declared() -> tensor<8xf32>

// CHECK-LABEL: func @captured_value_precedes_the_loop
// CHECK: arith.negf
// CHECK: scf.for
func.func @captured_value_precedes_the_loop(%x: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %0 = stablehlo.abs %x : tensor<8xf32>
  %1 = arith.negf %0 : tensor<8xf32>
  %2 = scf.for %i = %n to %n step %n iter_args(%s = %x) -> tensor<8xf32> {
    %3 = arith.addf %s, %1 : tensor<8xf32>
    scf.yield %3 : tensor<8xf32>
  }
  return %2 : tensor<8xf32>
}

// CHECK-LABEL: func @memory_of_another_dialect
// CHECK: memref.load
// CHECK: memref.store
// CHECK: memref.load
func.func @memory_of_another_dialect(%cell: memref<f32>, %k: f32) -> (f32, f32) {
  %old = memref.load %cell[] : memref<f32>
  memref.store %k, %cell[] : memref<f32>
  %new = memref.load %cell[] : memref<f32>
  return %new, %old : f32, f32
}
