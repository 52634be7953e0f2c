// RUN: mhlo-ext-opt %s --split-input-file -xla-domain-isolate --verify-diagnostics
// RUN: mhlo-ext-opt %s --split-input-file -xla-domain-remove --verify-diagnostics
// RUN: mhlo-ext-opt %s --split-input-file -xla-expand-implicit-broadcasts --verify-diagnostics
// RUN: mhlo-ext-opt %s --split-input-file -xla-layout-assign --verify-diagnostics
// RUN: mhlo-ext-opt %s --split-input-file -xla-layout-materialize --verify-diagnostics
// RUN: not mhlo-ext-opt %s --split-input-file -xla-optimize

func.func @not_a_string(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{mhlo.sharding must be a string, but is 3}}
  %0 = stablehlo.negate %x {mhlo.sharding = 3} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// expected-error-re @+1 {{argument 0: {{.*}}device}}
func.func @no_device(%x: tensor<4xf32> {mhlo.sharding = "{maximal}"}) {
  return
}

// -----

// expected-error @+1 {{result 0: sharding {devices=[2,2]<=[4]} cuts 2 dimensions}}
func.func @wrong_rank(%x: tensor<4xf32>) -> (tensor<4xf32> {mhlo.sharding = "{devices=[2,2]<=[4]}"}) {
  return %x : tensor<4xf32>
}

// -----

func.func @unknown_mesh(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{missing}}
  %0 = sdy.sharding_constraint %x <@missing, [{"a"}]> : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

sdy.mesh @line = <["a"=2]>
func.func @unknown_axis(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{depth}}
  %0 = sdy.sharding_constraint %x <@line, [{"depth"}]> : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func private @reducer(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{mhlo.sharding must be a string, but is 3}}
  %0 = mhlo_ext.add %a, %b {mhlo.sharding = 3} : tensor<f32>
  return %0 : tensor<f32>
}

func.func @in_a_reducer(%x: tensor<4xf32>, %zero: tensor<f32>) -> tensor<f32> {
  %0 = mhlo_ext.reduce %x, %zero, dimensions = [0], to_apply = @reducer : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
