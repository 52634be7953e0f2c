// RUN: mhlo-ext-opt %s -xla-expand-implicit-broadcasts | mhlo-ext-opt | FileCheck %s

// Either size may turn out to be 1, and a 1 against a 0 gives 0.
// CHECK-LABEL: func @unknown_against_unknown
// CHECK-SAME:    (%[[X:[^:]+]]: {{[^%]*}}%[[Y:[^:]+]]:
func.func @unknown_against_unknown(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-DAG: %[[M:.+]] = stablehlo.get_dimension_size %[[X]], dim = 0
  // CHECK-DAG: %[[N:.+]] = stablehlo.get_dimension_size %[[Y]], dim = 0
  // CHECK-DAG: %[[ONE:.+]] = stablehlo.constant dense<1>
  // CHECK:     %[[GROWS:.+]] = stablehlo.compare {{ *}}EQ, %[[M]], %[[ONE]]
  // CHECK:     stablehlo.select %[[GROWS]], %[[N]], %[[M]]
  // CHECK:     %[[A:.+]] = stablehlo.dynamic_broadcast_in_dim %[[X]], %[[SHAPE:.+]], dims = [0]
  // CHECK:     %[[B:.+]] = stablehlo.dynamic_broadcast_in_dim %[[Y]], %[[SHAPE]], dims = [0]
  // CHECK:     stablehlo.add %[[A]], %[[B]] : tensor<?xf32>
  %0 = chlo.broadcast_add %x, %y : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func @unknown_against_one
// CHECK-SAME:    (%[[X:[^:]+]]: {{[^%]*}}%[[Y:[^:]+]]:
func.func @unknown_against_one(%x: tensor<?xf32>, %y: tensor<1xf32>) -> tensor<?xf32> {
  // CHECK:     stablehlo.get_dimension_size %[[X]], dim = 0
  // CHECK-NOT: stablehlo.select
  // CHECK:     stablehlo.dynamic_broadcast_in_dim %[[Y]], {{.*}} -> tensor<?xf32>
  %0 = chlo.broadcast_add %x, %y : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func @unknown_against_known
// CHECK-SAME:    (%[[X:[^:]+]]:
func.func @unknown_against_known(%x: tensor<?xf32>, %y: tensor<5xf32>) -> tensor<5xf32> {
  // CHECK-NOT: get_dimension_size
  // CHECK:     %[[A:.+]] = stablehlo.dynamic_broadcast_in_dim %[[X]], {{.*}} -> tensor<5xf32>
  // CHECK:     stablehlo.add %[[A]],
  %0 = chlo.broadcast_add %x, %y : (tensor<?xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}
