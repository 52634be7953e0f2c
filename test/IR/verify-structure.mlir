// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics

func.func @tuple(%x: tensor<f32>) {
  // expected-error @+1 {{needs 2 elements, but has 1}}
  %0 = mhlo_ext.tuple %x, %x : (tensor<f32>, tensor<f32>) -> tuple<tensor<f32>>
  return
}

// -----

func.func @element_index(%t: tuple<tensor<f32>>) {
  // expected-error @+1 {{takes element 1 of a tuple of 1}}
  %0 = mhlo_ext.get_tuple_element %t, index = 1 : (tuple<tensor<f32>>) -> tensor<f32>
  return
}

// -----

func.func @call(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{needs 'tensor<i32>' at position 0 of its results from @call, but has 'tensor<f32>'}}
  %0 = mhlo_ext.call %x, callee = @call : (tensor<f32>) -> tensor<i32>
  return %x : tensor<f32>
}

// -----

func.func @loop(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{needs 'tensor<i1>' at position 0 of its results from @loop}}
  %0 = mhlo_ext.while %x, condition = @loop, body = @loop : tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @selector(%x: tensor<f32>) {
  // expected-error @+1 {{selects by a scalar i1 or i32, but has 'tensor<f32>'}}
  %0 = mhlo_ext.conditional %x, %x, branches = [@f] : tensor<f32>
  return
}

// -----

func.func @branch_count(%p: tensor<i1>) {
  // expected-error @+1 {{needs 2 branches, but has 1}}
  %0 = mhlo_ext.conditional %p, %p, branches = [@f] : tensor<i1>
  return
}

// -----

func.func @alias(%x: tensor<f32>) {
  // expected-error @+1 {{aliases input 1, but there are 1}}
  %0 = mhlo_ext.custom_call %x, call_target_name = "f", output_operand_aliases = [#mhlo_ext.alias<output = [], input = 1, path = [], required = false>] : tensor<f32>
  return
}

// -----

func.func @operand_layouts(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{orders 1 dimensions, but 'tensor<2x3xf32>' has 2}}
  %0 = mhlo_ext.custom_call %x, call_target_name = "f", operand_layouts = [#mhlo_ext.layout<"{0}">] : tensor<2x3xf32>
  return
}
