// RUN: echo '{"version": 1, "preset": "cpu", "ops": {"negate": {"operands": ["{0,1}"]}}, "custom_calls": {"solve": "row-major"}}' > %t.json
// RUN: mhlo-ext-opt %s --split-input-file -xla-layout-assign=target=%t.json --verify-diagnostics
// RUN: mhlo-ext-opt %s --split-input-file -xla-layout-assign='target=%t.json algorithm=propagate' --verify-diagnostics

func.func @pin_against_target(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  // expected-error @+1 {{the target wants result 0 of stablehlo.dot_general in {1,0}, but a pin wants result 0 of stablehlo.dot_general in {0,1}}}
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] {mhlo_ext.pin = #mhlo_ext.layout<"{0,1}">} : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// -----

func.func @constraint_against_target(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{the target wants operand 0 of stablehlo.custom_call @solve in {1,0}, but its own constraint wants operand 0 of stablehlo.custom_call @solve in {0,1}}}
  stablehlo.custom_call @solve(%x) {operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = []} : (tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @pin_against_constraint() -> tensor<2x3xf32> {
  // expected-error @+1 {{a pin wants result 0 of stablehlo.custom_call @make in {0,1}, but its own constraint wants result 0 of stablehlo.custom_call @make in {1,0}}}
  %0 = stablehlo.custom_call @make() {mhlo_ext.pin = #mhlo_ext.layout<"{0,1}">, operand_layouts = [], result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : () -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

func.func @through_an_elementwise_op(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  // expected-error @+1 {{the target wants operand 0 of stablehlo.negate in {0,1}, but a pin wants result 0 of stablehlo.negate in {1,0}}}
  %0 = stablehlo.negate %x {mhlo.frontend_attributes = {mhlo_ext_pin = "{1,0}"}} : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

func.func @no_option_fits(%x: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  // expected-error @+1 {{none of the target's options for 'negate' fits}}
  %0 = stablehlo.negate %x : tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}

// -----

func.func @pin_of_another_rank(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  // expected-error @+1 {{mhlo_ext_pin: }}
  %0 = stablehlo.abs %x {mhlo.frontend_attributes = {mhlo_ext_pin = "{0,1,2}"}} : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

func.func @pin_that_is_no_layout(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  // expected-error @+1 {{mhlo_ext_pin: }}
  %0 = stablehlo.abs %x {mhlo.frontend_attributes = {mhlo_ext_pin = "columns"}} : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
