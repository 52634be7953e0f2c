// Any dialect is drawn, with regions as clusters.
// DEFINE: %{opt} = mhlo-ext-opt %s --allow-unregistered-dialect -o /dev/null
// RUN: %{opt} -xla-graph-dump='path=- function=main' | %render | FileCheck %s --check-prefix=STABLE --implicit-check-not='{{^cluster}}'
// RUN: %{opt} -xla-graph-dump='path=- function=loop' | %render | FileCheck %s --check-prefix=LOOP
// RUN: %{opt} -xla-graph-dump='path=- function=branch' | %render | FileCheck %s --check-prefix=BRANCH
// RUN: %{opt} -xla-graph-dump='path=- function=unknown' | %render | FileCheck %s --check-prefix=UNKNOWN
// RUN: %{opt} -xla-graph-dump=path=- | %render | FileCheck %s --check-prefix=ALL

// ALL: title: module | Computation main
// ALL-DAG: cluster: loop
// ALL-DAG: cluster: branch
// ALL-DAG: cluster: unknown

// STABLE: node #e1bee7: reduce.2 | Subcomputation: add | {{.*}}operand 1 = f32[] 0
// STABLE: compare.3 | comparison_direction=GT | pred[]
// STABLE: edge reduce.2 -> compare.3
func.func @main(%x: tensor<4xf32>) -> tensor<i1> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %more = stablehlo.compare GT, %sum, %zero : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %more : tensor<i1>
}

// LOOP: cluster: Subcomputation for scf.for.
// LOOP: node #1565c0: linalg.matmul.
// LOOP: edge Parameter 0 -> linalg.matmul.6: hollow 0
// LOOP: edge linalg.matmul.6 -> scf.for.3: solid dashed
func.func @loop(%x: tensor<2x2xf32>, %n: index) -> tensor<2x2xf32> {
  %one = arith.constant 1 : index
  %last = scf.for %i = %one to %n step %one iter_args(%a = %x) -> tensor<2x2xf32> {
    %next = linalg.matmul ins(%x, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
    scf.yield %next : tensor<2x2xf32>
  }
  return %last : tensor<2x2xf32>
}

// BRANCH: edge Parameter 0 -> arith.negf.4
// BRANCH: edge Parameter 0 -> cf.cond_br.2
// BRANCH: edge Parameter 1 -> ROOT
// BRANCH: edge Parameter 1 -> cf.cond_br.2
// BRANCH: edge arith.negf.4 -> ROOT
func.func @branch(%p: i1, %x: f32) -> f32 {
  cf.cond_br %p, ^negate(%x : f32), ^keep
^negate(%y: f32):
  %z = arith.negf %y : f32
  return %z : f32
^keep:
  return %x : f32
}

// UNKNOWN: cluster: Subcomputation for toy.scope.1
// UNKNOWN: toy.split.0 | parts=2 | (f32[?], !toy.handle)
// UNKNOWN: edge toy.inner.2 -> toy.scope.1: solid dashed
// UNKNOWN: edge toy.split.0 -> toy.inner.2
func.func @unknown() {
  %a:2 = "toy.split"() {parts = 2} : () -> (tensor<?xf32>, !toy.handle)
  "toy.scope"(%a#0) ({
    %b = "toy.inner"(%a#1) : (!toy.handle) -> f32
    "toy.yield"(%b) : (f32) -> ()
  }) : (tensor<?xf32>) -> ()
  return
}
