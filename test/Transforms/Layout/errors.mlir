// RUN: mhlo-ext-opt %s --split-input-file -xla-layout-assign --verify-diagnostics

// expected-error @+1 {{mhlo.layout_mode: }}
func.func @not_a_layout(%x: tensor<2x3xf32> {mhlo.layout_mode = "columns"}) {
  return
}

// -----

// expected-error @+1 {{mhlo.layout_mode: }}
func.func @not_a_permutation(%x: tensor<2x3xf32> {mhlo.layout_mode = "{1,1}"}) {
  return
}

// -----

// expected-error @+1 {{mhlo.layout_mode: }}
func.func @wrong_rank(%x: tensor<2x3xf32>) -> (tensor<2x3xf32> {mhlo.layout_mode = "{2,1,0}"}) {
  return %x : tensor<2x3xf32>
}
