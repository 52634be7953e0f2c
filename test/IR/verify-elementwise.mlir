// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics

func.func @unary_shape(%x: tensor<4xf32>) {
  // expected-error @+1 {{result must have the shape [4], but is 'tensor<5xf32>'}}
  %0 = mhlo_ext.negate %x : (tensor<4xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @binary_shapes(%x: tensor<4xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{cannot broadcast its operand of shape [3] to its result of shape [4]}}
  %0 = mhlo_ext.add %x, %y : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @binary_elements(%x: tensor<4xf32>, %y: tensor<4xi32>) {
  // expected-error @+1 {{operand must have elements of 'f32', but is 'tensor<4xi32>'}}
  %0 = mhlo_ext.add %x, %y : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

// Valid: this is what -xla-expand-implicit-broadcasts takes.
func.func @implicit_broadcast(%x: tensor<2x1xf32>, %y: tensor<1x3xf32>) -> tensor<2x3xf32> {
  %0 = mhlo_ext.add %x, %y : (tensor<2x1xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

func.func @compare_result(%x: tensor<4xf32>) {
  // expected-error @+1 {{result must have elements of 'i1', but is 'tensor<4xf32>'}}
  %0 = mhlo_ext.compare %x, %x, comparison_direction = "LT" : tensor<4xf32>
  return
}

// -----

func.func @compare_direction(%x: tensor<i1>) {
  // expected-error @+1 {{one of EQ, NE, GE, GT, LE, LT}}
  %0 = mhlo_ext.compare %x, %x, comparison_direction = "LESS" : tensor<i1>
  return
}

// -----

func.func @select_predicate(%x: tensor<4xf32>) {
  // expected-error @+1 {{predicate must have elements of 'i1', but is 'tensor<4xf32>'}}
  %0 = mhlo_ext.select %x, %x, %x : tensor<4xf32>
  return
}

// -----

func.func @constant_value() {
  // expected-error @+1 {{does not fit 'tensor<f32>', of 'tensor<i32>'}}
  %0 = mhlo_ext.constant value = dense<1> : tensor<i32> : tensor<f32>
  return
}

// -----

func.func @copy_type(%x: tensor<f32>) {
  // expected-error @+1 {{needs 'tensor<f32>' at position 0 of its results, but has 'tensor<i32>'}}
  %0 = mhlo_ext.copy %x : (tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func @domain_type(%x: tensor<f32>) {
  // expected-error @+1 {{needs 'tensor<f32>' at position 0 of its results, but has 'tensor<i32>'}}
  %0 = mhlo_ext.domain %x, kind = "sharding" : (tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func @domain_side(%x: tensor<f32>) {
  // expected-error @+1 {{needs a #mhlo_ext.sharding as its user_side, but has "left"}}
  %0 = mhlo_ext.domain %x, kind = "sharding", user_side = "left" : tensor<f32>
  return
}

// -----

func.func @operand_count(%x: tensor<f32>) {
  // expected-error @+1 {{takes 1 operands, but has 2}}
  %0 = mhlo_ext.negate %x, %x : tensor<f32>
  return
}

// -----

func.func @misspelled_attribute(%x: tensor<4xf32>) {
  // expected-error @+1 {{has no attribute 'dims'}}
  %0 = mhlo_ext.reverse %x, dims = [0] : tensor<4xf32>
  return
}
