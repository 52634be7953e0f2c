// RUN: mlir-opt --load-dialect-plugin=%plugin %s -xla-optimize | mlir-opt | FileCheck %s --implicit-check-not=.transpose

// CHECK-DAG: #[[ALL:.+]] = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
// CHECK-DAG: #[[LAST:.+]] = affine_map<(d0, d1, d2) -> (d2)>

// CHECK-LABEL: func @tosa_cancelling
// CHECK:         dense<{{\[}}[1], [2]]> : tensor<2x1xi32>
// CHECK:         tosa.add {{.*}} (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
func.func @tosa_cancelling(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %bias = "tosa.const"() <{values = dense<[[1, 2]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %0 = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %1 = tosa.add %0, %bias : (tensor<3x2xi32>, tensor<1x2xi32>) -> tensor<3x2xi32>
  %2 = tosa.transpose %1 {perms = array<i32: 1, 0>} : (tensor<3x2xi32>) -> tensor<2x3xi32>
  return %2 : tensor<2x3xi32>
}

// CHECK-LABEL: func @tosa_narrowing
// CHECK-NEXT:    tosa.cast {{.*}} -> tensor<2x3x4xi8>
// CHECK-NEXT:    tosa.transpose {{.*}}array<i32: 2, 0, 1>{{.*}} -> tensor<4x2x3xi8>
func.func @tosa_narrowing(%x: tensor<2x3x4xf32>) -> tensor<4x2x3xi8> {
  %0 = tosa.transpose %x {perms = array<i32: 2, 0, 1>} : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  %1 = tosa.cast %0 : (tensor<4x2x3xf32>) -> tensor<4x2x3xi8>
  return %1 : tensor<4x2x3xi8>
}

// The bias runs along the dimension of size 4, which is the last again.
// CHECK-LABEL: func @linalg_bias
// CHECK:         linalg.generic {indexing_maps = [#[[ALL]], #[[LAST]], #[[ALL]]]{{.*}} ins({{.*}} : tensor<2x3x4xf32>, tensor<4xf32>)
// CHECK:         math.exp {{.*}} tensor<2x3x4xf32>
#all = affine_map<(i, j, k) -> (i, j, k)>
func.func @linalg_bias(%x: tensor<2x3x4xf32>, %bias: tensor<4xf32>) -> tensor<2x3x4xf32> {
  %turned = tensor.empty() : tensor<4x2x3xf32>
  %0 = linalg.transpose ins(%x : tensor<2x3x4xf32>) outs(%turned : tensor<4x2x3xf32>) permutation = [2, 0, 1]
  %1 = linalg.generic {indexing_maps = [#all, affine_map<(i, j, k) -> (i)>, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%0, %bias : tensor<4x2x3xf32>, tensor<4xf32>) outs(%turned : tensor<4x2x3xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %sum = arith.addf %a, %b : f32
    linalg.yield %sum : f32
  } -> tensor<4x2x3xf32>
  %2 = math.exp %1 : tensor<4x2x3xf32>
  %back = tensor.empty() : tensor<2x3x4xf32>
  %3 = linalg.transpose ins(%2 : tensor<4x2x3xf32>) outs(%back : tensor<2x3x4xf32>) permutation = [1, 2, 0]
  return %3 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func @matmul_is_not_permuted
// CHECK:         %[[TURNED:.+]] = linalg.transpose {{.*}} permutation = [1, 0]
// CHECK:         linalg.matmul ins(%[[TURNED]],
func.func @matmul_is_not_permuted(%x: tensor<2x3xf32>, %y: tensor<2x4xf32>, %sum: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %turned = tensor.empty() : tensor<3x2xf32>
  %0 = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%turned : tensor<3x2xf32>) permutation = [1, 0]
  %1 = linalg.matmul ins(%0, %y : tensor<3x2xf32>, tensor<2x4xf32>) outs(%sum : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %1 : tensor<3x4xf32>
}
