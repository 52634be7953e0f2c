// RUN: mhlo-ext-opt %s -xla-rematerialize='max-extra-flops=200% report=-' --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// The counter is 9, 6, 3 and 0. A trip takes 1000 flops for the tanh and 2 for
// the counter.
// CHECK:      "input_flops": 4008,
// CHECK-NEXT: "added_flops": 4000,
// CHECK:      } do {
// CHECK-COUNT-2: stablehlo.tanh {{.*}}#sdy.sharding_per_value<[<@mesh, [{"a"}]>]>{{.*}} loc("model.py":7:1)
// CHECK:      stablehlo.return
sdy.mesh @mesh = <["a"=2]>
func.func @main(%p: tensor<1000xf32>, %x: tensor<100xf32>) -> tensor<100xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %nine = stablehlo.constant dense<9> : tensor<i32>
  %0:2 = stablehlo.while(%i = %nine, %y = %x) : tensor<i32>, tensor<100xf32>
  cond {
    %more = stablehlo.compare GE, %i, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %a = stablehlo.tanh %p {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"a"}]>]>} : tensor<1000xf32> loc("model.py":7:1)
    %s = stablehlo.custom_call @use(%a, %y) : (tensor<1000xf32>, tensor<100xf32>) -> tensor<100xf32>
    %b = stablehlo.custom_call @grow(%s) : (tensor<100xf32>) -> tensor<1000xf32>
    %t = stablehlo.custom_call @shrink(%b) : (tensor<1000xf32>) -> tensor<100xf32>
    %r = stablehlo.custom_call @use(%a, %t) : (tensor<1000xf32>, tensor<100xf32>) -> tensor<100xf32>
    %next = stablehlo.subtract %i, %three : tensor<i32>
    stablehlo.return %next, %r : tensor<i32>, tensor<100xf32>
  }
  return %0#1 : tensor<100xf32>
}
