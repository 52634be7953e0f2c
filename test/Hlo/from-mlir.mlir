// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics --emit-hlo | FileCheck %s

// Callees come first, and names become legal and distinct.
// CHECK-LABEL: HloModule names,
// CHECK:       [[CALLEE:^[A-Za-z0-9_.-]+]] {
// CHECK:       ENTRY main {
// CHECK-NEXT:    [[X:[A-Za-z_][A-Za-z0-9_.-]*]] = f32[2]{0} parameter(0)
// CHECK-NEXT:    twin = f32[2]{0} constant({1, 1})
// CHECK-NEXT:    [[SUM:[a-z]+\.[0-9]+]] = f32[2]{0} add([[X]], twin)
// CHECK-NEXT:    ROOT {{[a-z]+\.[0-9]+|f32[_.][_.0-9]*}} = f32[2]{0} call([[SUM]]), to_apply=[[CALLEE]]
module @names {
  func.func @main(%x: tensor<2xf32> loc("1 x")) -> tensor<2xf32> {
    %0 = mhlo_ext.constant value = dense<1.0> : tensor<2xf32> : tensor<2xf32> loc("twin")
    %1 = mhlo_ext.add %x, %0 : tensor<2xf32> loc("twin")
    %2 = mhlo_ext.call %1, callee = @"<lambda>" : tensor<2xf32> loc("f32")
    return %2 : tensor<2xf32>
  }
  func.func private @"<lambda>"(%x: tensor<2xf32>) -> tensor<2xf32> {
    return %x : tensor<2xf32>
  }
}

// -----

func.func @foreign_op(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{'stablehlo.negate' op cannot be written as HLO}}
  %0 = stablehlo.negate %x : tensor<f32>
  return %0 : tensor<f32>
}

// -----

// expected-error @+1 {{has 2 results, but an HLO computation has one}}
func.func @two_results(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  return %x, %x : tensor<f32>, tensor<f32>
}

// -----

// expected-error @+1 {{HLO has no type like 'tensor<2xindex>'}}
func.func @foreign_type(%x: tensor<2xindex>) -> tensor<2xindex> {
  return %x : tensor<2xindex>
}

// -----

func.func @foreign_domain(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{HLO has only sharding domains}}
  %0 = mhlo_ext.domain %x, kind = "stage", user_side = 1 : tensor<f32>
  return %0 : tensor<f32>
}
