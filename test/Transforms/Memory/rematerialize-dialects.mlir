// RUN: mhlo-ext-opt %s --split-input-file -xla-rematerialize='max-extra-flops=200% report=-' | FileCheck %s

// %a waits while %b is live: 400 + 1200 + 400 + 1200. A copy of %a, which %r
// then overwrites, leaves 400 + 400 + 1200.
// CHECK:      "peak_bytes": 2000,
// CHECK-NEXT: "input_order_peak_bytes": 3200,
// CHECK:      func @tosa
// CHECK:      tosa.reduce_max
// CHECK-NEXT: %[[COPY:.+]] = tosa.concat %arg0
// CHECK-NEXT: tosa.add %[[COPY]],
func.func @tosa(%x: tensor<1x100xf32>) -> tensor<3x100xf32> {
  %a = tosa.concat %x, %x, %x {axis = 0 : i32} : (tensor<1x100xf32>, tensor<1x100xf32>, tensor<1x100xf32>) -> tensor<3x100xf32>
  %s = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<3x100xf32>) -> tensor<1x100xf32>
  %b = tosa.concat %s, %s, %s {axis = 0 : i32} : (tensor<1x100xf32>, tensor<1x100xf32>, tensor<1x100xf32>) -> tensor<3x100xf32>
  %t = tosa.reduce_max %b {axis = 0 : i32} : (tensor<3x100xf32>) -> tensor<1x100xf32>
  %r = tosa.add %a, %t : (tensor<3x100xf32>, tensor<1x100xf32>) -> tensor<3x100xf32>
  return %r : tensor<3x100xf32>
}

// -----

// The copy needs a destination of its own.
// CHECK:      "peak_bytes": 4000,
// CHECK-NEXT: "input_order_peak_bytes": 8000,
// CHECK:      func @linalg
// CHECK:      tensor.splat
// CHECK:      %[[EMPTY:.+]] = tensor.empty
// CHECK-NEXT: %[[COPY:.+]] = linalg.fill {{.*}} outs(%[[EMPTY]] :
// CHECK-NEXT: tensor.extract %[[COPY]]
func.func @linalg(%x: index, %i: index) -> index {
  %empty = tensor.empty() : tensor<500xindex>
  %a = linalg.fill ins(%x : index) outs(%empty : tensor<500xindex>) -> tensor<500xindex>
  %s = tensor.extract %a[%i] : tensor<500xindex>
  %b = tensor.splat %s : tensor<500xindex>
  %t = tensor.extract %b[%i] : tensor<500xindex>
  %r = tensor.extract %a[%t] : tensor<500xindex>
  return %r : index
}

// -----

// Four trips, in each of which the exponential is repeated.
// CHECK: "added_flops": 4000,
// CHECK: func @scf
// CHECK: scf.for
// CHECK-COUNT-2: math.exp
// CHECK: scf.yield
func.func @scf(%x: tensor<1000xf32>, %start: tensor<1xf32>) -> tensor<1xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%y = %start) -> tensor<1xf32> {
    %a = math.exp %x : tensor<1000xf32>
    %s = tensor.extract %a[%i] : tensor<1000xf32>
    %b = tensor.splat %s : tensor<1000xf32>
    %t = tensor.extract %b[%i] : tensor<1000xf32>
    %r = tensor.insert %t into %a[%i] : tensor<1000xf32>
    %sum = tosa.reduce_sum %r {axis = 0 : i32} : (tensor<1000xf32>) -> tensor<1xf32>
    %next = arith.addf %y, %sum : tensor<1xf32>
    scf.yield %next : tensor<1xf32>
  }
  return %0 : tensor<1xf32>
}

// -----

// 2 * 3 * 4 * 5
// CHECK: "input_flops": 120,
func.func @linalg_matmul(%x: tensor<3x4xf32>, %y: tensor<4x5xf32>, %z: tensor<3x5xf32>) -> tensor<3x5xf32> {
  %0 = linalg.matmul ins(%x, %y : tensor<3x4xf32>, tensor<4x5xf32>) outs(%z : tensor<3x5xf32>) -> tensor<3x5xf32>
  return %0 : tensor<3x5xf32>
}

// -----

// CHECK: "input_flops": 120,
func.func @tosa_matmul(%x: tensor<1x3x4xf32>, %y: tensor<1x4x5xf32>, %zero: tensor<1xf32>) -> tensor<1x3x5xf32> {
  %0 = tosa.matmul %x, %y, %zero, %zero : (tensor<1x3x4xf32>, tensor<1x4x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x5xf32>
  return %0 : tensor<1x3x5xf32>
}
