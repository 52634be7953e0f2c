// RUN: mhlo-ext-opt %s | mhlo-ext-opt | FileCheck %s
// RUN: mhlo-ext-opt %s --mlir-print-op-generic | mhlo-ext-opt | FileCheck %s
// RUN: mhlo-ext-opt %s --emit-bytecode | mhlo-ext-opt | FileCheck %s

// CHECK-LABEL: func @one_type_stands_for_all
// CHECK-SAME:    (%[[X:[^:]+]]:
func.func @one_type_stands_for_all(%x: tensor<4xf32>) {
  // CHECK-NEXT: mhlo_ext.add %[[X]], %[[X]] : tensor<4xf32>
  %0 = mhlo_ext.add %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: mhlo_ext.convert %[[X]] : (tensor<4xf32>) -> tensor<4xi8>
  %1 = mhlo_ext.convert %x : (tensor<4xf32>) -> tensor<4xi8>
  // CHECK-NEXT: mhlo_ext.after_all : !mhlo_ext.token
  %2 = mhlo_ext.after_all : !mhlo_ext.token
  return
}

// CHECK-LABEL: func @last_attribute_leaves_the_type_alone
func.func @last_attribute_leaves_the_type_alone(%x: tensor<4xi1>) {
  // CHECK-NEXT: mhlo_ext.iota iota_dimension = 0 : tensor<4xi32>
  %0 = mhlo_ext.iota iota_dimension = 0 : tensor<4xi32>
  // CHECK-NEXT: comparison_direction = "EQ" : tensor<4xi1>
  %1 = mhlo_ext.compare %x, %x, comparison_direction = "EQ" : tensor<4xi1>
  // CHECK-NEXT: dimensions = [] : tensor<4xi1>
  %2 = mhlo_ext.reverse %x, dimensions = [] : tensor<4xi1>
  // CHECK-NEXT: has_side_effect = true : tensor<4xi1>
  %3 = mhlo_ext.custom_call call_target_name = "f", has_side_effect = true : tensor<4xi1>
  return
}

// CHECK-LABEL: func @control_edges_are_not_data
// CHECK-SAME:    (%[[X:[^:]+]]: tensor<1xf32>, %[[Y:[^:]+]]:
func.func @control_edges_are_not_data(%x: tensor<1xf32>, %y: tensor<i32>) {
  // CHECK-NEXT: mhlo_ext.negate %[[X]] after(%[[Y]]) : (tensor<1xf32>, tensor<i32>) -> tensor<1xf32>
  %0 = "mhlo_ext.negate"(%x, %y) : (tensor<1xf32>, tensor<i32>) -> tensor<1xf32>
  // CHECK-NEXT: mhlo_ext.tuple %[[X]] after(%[[Y]]) :
  %1 = "mhlo_ext.tuple"(%x, %y) <{operandSegmentSizes = array<i32: 1, 1>}>
      : (tensor<1xf32>, tensor<i32>) -> tuple<tensor<1xf32>>
  return
}

// CHECK-LABEL: func @domain_sides_are_any_attribute
func.func @domain_sides_are_any_attribute(%x: memref<4xf32>) {
  // CHECK-NEXT: mhlo_ext.domain {{.*}}operand_side = 1{{.*}}user_side = 2 : i32{{.*}} : memref<4xf32>
  %0 = "mhlo_ext.domain"(%x) <{kind = "stage", operand_side = 1, user_side = 2 : i32}> : (memref<4xf32>) -> memref<4xf32>
  // CHECK-NEXT: mhlo_ext.domain {{.*}}operand_side = ["a", 1]{{.*}}user_side = [1, "a"]
  %1 = "mhlo_ext.domain"(%x) <{kind = "stage", operand_side = ["a", 1], user_side = [1, "a"]}> : (memref<4xf32>) -> memref<4xf32>
  return
}
