// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics

func.func @shapes(%x: tensor<4xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{cannot broadcast its operand of shape [3] to its result of shape [4]}}
  %0 = stablehlo.add %x, %y : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

// expected-error @+1 {{expected ']'}}
sdy.mesh @mesh = <["x"=2)>

// -----

func.func @permutation(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{has 2 in its permutation, but the rank is 2}}
  %0 = stablehlo.transpose %x, dims = [0, 2] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @reduce(%x: tensor<2x3xf32>, %v: tensor<f32>) {
  // expected-error @+1 {{result must have the shape [3]}}
  %0 = stablehlo.reduce(%x init: %v) applies stablehlo.add across dimensions = [0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @condition(%x: tensor<f32>) {
  // expected-error @+1 {{needs 'tensor<i1>' at position 0 of its region's results, but has 'tensor<f32>'}}
  %0 = stablehlo.while(%i = %x) : tensor<f32> cond {
    stablehlo.return %i : tensor<f32>
  } do {
    stablehlo.return %i : tensor<f32>
  }
  return
}

// -----

func.func @branch(%i: tensor<i32>) {
  // expected-error @+1 {{needs 'tensor<f32>' at position 0 of its region's results, but has 'tensor<i32>'}}
  %0 = "stablehlo.case"(%i) ({
    stablehlo.return %i : tensor<i32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @unclosed_sharding(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected '>'}}
  %0 = sdy.sharding_constraint %x <@mesh, [{}]) : tensor<4xf32>
  return
}
