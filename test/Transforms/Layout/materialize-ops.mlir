// RUN: mhlo-ext-opt %s -xla-layout-assign -xla-layout-materialize | mhlo-ext-opt | FileCheck %s --implicit-check-not=mhlo_ext

// The order {1,0,2} takes the shape (a, b, c) to (c, a, b), and is not its own
// inverse, so a permutation that is applied the wrong way round shows.
#cab = #mhlo_ext.layout<"{1,0,2}">
#ba = #mhlo_ext.layout<"{0,1}">

// CHECK-LABEL: func @chain
// CHECK-SAME:    (%[[X:[^:]+]]: tensor<4x5x6xf32>, %{{[^:]+}}: tensor<f32>, %[[I:[^:]+]]: tensor<i32>, %[[J:[^:]+]]: tensor<i32>, %[[K:[^:]+]]: tensor<i32>) -> tensor<4x5x6xf32>
// CHECK-NEXT:    stablehlo.transpose %[[X]], dims = [2, 0, 1]
// CHECK-NEXT:    stablehlo.slice %{{.+}} [0:6:2, 0:2, 1:5] {{.*}} -> tensor<3x2x4xf32>
// CHECK-NEXT:    low = [2, 0, 1], high = [0, 1, 0], interior = [1, 0, 0] {{.*}} -> tensor<7x3x5xf32>
// CHECK-NEXT:    stablehlo.dynamic_slice %{{.+}}, %[[K]], %[[I]], %[[J]], sizes = [3, 2, 4]
// CHECK-NEXT:    stablehlo.concatenate {{.*}} dim = 1 {{.*}} -> tensor<3x4x4xf32>
// CHECK-NEXT:    stablehlo.reverse {{.*}} dims = [2]
// CHECK-NEXT:    stablehlo.dynamic_update_slice %{{.+}}, %{{.+}}, %[[K]], %[[I]], %[[J]] {{.*}} -> tensor<6x4x5xf32>
// CHECK-NEXT:    stablehlo.transpose %{{.+}}, dims = [1, 2, 0]
// CHECK-NEXT:    return
func.func @chain(%x: tensor<4x5x6xf32>, %zero: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>, %k: tensor<i32>) -> tensor<4x5x6xf32> {
  %0 = stablehlo.slice %x [0:2, 1:5, 0:6:2] {mhlo_ext.pin = #cab} : (tensor<4x5x6xf32>) -> tensor<2x4x3xf32>
  %1 = stablehlo.pad %0, %zero, low = [0, 1, 2], high = [1, 0, 0], interior = [0, 0, 1] : (tensor<2x4x3xf32>, tensor<f32>) -> tensor<3x5x7xf32>
  %2 = stablehlo.dynamic_slice %1, %i, %j, %k, sizes = [2, 4, 3] : (tensor<3x5x7xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x4x3xf32>
  %3 = stablehlo.concatenate %2, %0, dim = 0 : (tensor<2x4x3xf32>, tensor<2x4x3xf32>) -> tensor<4x4x3xf32>
  %4 = stablehlo.reverse %3, dims = [1] : tensor<4x4x3xf32>
  %5 = stablehlo.dynamic_update_slice %x, %4, %i, %j, %k {mhlo_ext.pin = #cab} : (tensor<4x5x6xf32>, tensor<4x4x3xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<4x5x6xf32>
  return %5 : tensor<4x5x6xf32>
}

// CHECK-LABEL: func @bodies
// CHECK-NEXT:    stablehlo.iota dim = 2 : tensor<6x4x5xf32>
// CHECK-NEXT:    stablehlo.sort{{.*}}dimension = 0
// CHECK:         stablehlo.reduce_window{{.*}}padding = dense<{{\[}}[0, 0], [1, 0], [0, 2]]>{{.*}}window_dimensions = array<i64: 3, 1, 2>, window_strides = array<i64: 3, 1, 1>
// CHECK:         -> tensor<2x5x6xf32>
// CHECK-NEXT:    stablehlo.reduce{{.*}} across dimensions = [1] {{.*}} -> tensor<2x6xf32>
func.func @bodies(%zero: tensor<f32>) -> tensor<6x2xf32> {
  %0 = stablehlo.iota dim = 1 : tensor<4x5x6xf32>
  %1 = "stablehlo.sort"(%0) <{dimension = 2 : i64}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {mhlo_ext.pin = #cab} : (tensor<4x5x6xf32>) -> tensor<4x5x6xf32>
  %2 = "stablehlo.reduce_window"(%1, %zero) <{padding = dense<[[1, 0], [0, 2], [0, 0]]> : tensor<3x2xi64>, window_dimensions = array<i64: 1, 2, 3>, window_strides = array<i64: 1, 1, 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {mhlo_ext.pin = #cab} : (tensor<4x5x6xf32>, tensor<f32>) -> tensor<5x6x2xf32>
  %3 = "stablehlo.reduce"(%2, %zero) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {mhlo_ext.pin = #ba} : (tensor<5x6x2xf32>, tensor<f32>) -> tensor<6x2xf32>
  return %3 : tensor<6x2xf32>
}

// CHECK-LABEL: func @convolution
// CHECK:         stablehlo.convolution{{.*}} [b, 0, f]x[0, i, o]->[f, b, 0]{{.*}} -> tensor<6x2x4xf32>
func.func @convolution(%image: tensor<2x5x3xf32>, %kernel: tensor<2x3x6xf32>) -> tensor<2x4x6xf32> {
  %0 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, mhlo_ext.pin = #cab} : (tensor<2x5x3xf32>, tensor<2x3x6xf32>) -> tensor<2x4x6xf32>
  return %0 : tensor<2x4x6xf32>
}

// CHECK-LABEL: func @dot
// CHECK:         batching_dims = [1] x [0], contracting_dims = [0] x [1] : (tensor<4x2x3xf32>, tensor<2x4x5xf32>) -> tensor<2x3x5xf32>
// CHECK-NEXT:    return
func.func @dot(%x: tensor<2x3x4xf32>, %y: tensor<2x4x5xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.negate %x {mhlo_ext.pin = #cab} : tensor<2x3x4xf32>
  %1 = stablehlo.dot_general %0, %y, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<2x3x5xf32>
  return %1 : tensor<2x3x5xf32>
}

// CHECK-LABEL: func @gather_and_scatter
// CHECK:         offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1>{{.*}}slice_sizes = array<i64: 5, 1>{{.*}} -> tensor<5x3xf32>
// CHECK-NEXT:    update_window_dims = [0], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>
// CHECK:         (tensor<5x4xf32>, tensor<3x1xi32>, tensor<5x3xf32>) -> tensor<5x4xf32>
func.func @gather_and_scatter(%x: tensor<4x5xf32>, %rows: tensor<3x1xi32>) -> tensor<4x5xf32> {
  %0 = stablehlo.negate %x {mhlo_ext.pin = #ba} : tensor<4x5xf32>
  %1 = "stablehlo.gather"(%0, %rows) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 5>}> {mhlo_ext.pin = #ba} : (tensor<4x5xf32>, tensor<3x1xi32>) -> tensor<3x5xf32>
  %2 = "stablehlo.scatter"(%0, %rows, %1) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) {mhlo_ext.pin = #ba} : (tensor<4x5xf32>, tensor<3x1xi32>, tensor<3x5xf32>) -> tensor<4x5xf32>
  return %2 : tensor<4x5xf32>
}

// CHECK-LABEL: func @broadcast_and_reshape
// CHECK-NEXT:    stablehlo.broadcast_in_dim %{{.+}}, dims = [2] {{.*}} -> tensor<4x2x3xf32>
// CHECK-NEXT:    stablehlo.reshape {{.*}} -> tensor<4x6xf32>
// CHECK-NEXT:    stablehlo.transpose
func.func @broadcast_and_reshape(%v: tensor<3xf32>) -> tensor<6x4xf32> {
  %0 = stablehlo.broadcast_in_dim %v, dims = [1] {mhlo_ext.pin = #cab} : (tensor<3xf32>) -> tensor<2x3x4xf32>
  %1 = stablehlo.reshape %0 {mhlo_ext.pin = #ba} : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
  return %1 : tensor<6x4xf32>
}

// CHECK-LABEL: func @collectives
// CHECK:         all_gather_dim = 1 {{.*}} -> tensor<6x4x4xf32>
// CHECK-NEXT:    concat_dimension = 2 {{.*}} split_dimension = 0 {{.*}} -> tensor<3x4x8xf32>
func.func @collectives(%x: tensor<2x4x6xf32>) -> tensor<4x8x3xf32> {
  %0 = "stablehlo.all_gather"(%x) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> {mhlo_ext.pin = #cab} : (tensor<2x4x6xf32>) -> tensor<4x4x6xf32>
  %1 = "stablehlo.all_to_all"(%0) <{concat_dimension = 1 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, split_count = 2 : i64, split_dimension = 2 : i64}> {mhlo_ext.pin = #cab} : (tensor<4x4x6xf32>) -> tensor<4x8x3xf32>
  return %1 : tensor<4x8x3xf32>
}

// CHECK-LABEL: func @constants
// CHECK-DAG:     dense<{{\[}}[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi32>
// CHECK-DAG:     dense<{{\[}}[true, false], [true, false], [false, true]]> : tensor<3x2xi1>
// CHECK-DAG:     dense<7> : tensor<3x2xi32>
// CHECK-NEXT:    stablehlo.select
func.func @constants() -> tensor<2x3xi32> {
  %0 = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %1 = stablehlo.constant dense<[[true, true, false], [false, false, true]]> : tensor<2x3xi1>
  %2 = stablehlo.constant dense<7> : tensor<2x3xi32>
  %3 = stablehlo.select %1, %0, %2 {mhlo_ext.pin = #ba} : tensor<2x3xi1>, tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}
