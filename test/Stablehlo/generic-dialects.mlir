// RUN: mhlo-ext-opt %s -xla-optimize | FileCheck %s

// An empty sharding is none, and the ops of mhlo and check are carried as they are.
// CHECK-LABEL: func @main
// CHECK-SAME:    {mhlo.sharding = ""}
// CHECK:         "mhlo.compare"{{.*}}#mhlo<comparison_direction LT>
// CHECK:         "mhlo.create_token"() : () -> !mhlo.token
// CHECK:         "check.expect_eq"
func.func @main(%x: tensor<2xf32> {mhlo.sharding = ""}) -> (tensor<2xi1>, !mhlo.token) {
  %0 = "mhlo.compare"(%x, %x) <{comparison_direction = #mhlo<comparison_direction LT>}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %1 = "mhlo.create_token"() : () -> !mhlo.token
  "check.expect_eq"(%0, %0) : (tensor<2xi1>, tensor<2xi1>) -> ()
  return %0, %1 : tensor<2xi1>, !mhlo.token
}
