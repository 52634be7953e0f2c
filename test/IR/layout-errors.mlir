// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{is no permutation of its dimensions}}
func.func private @repeated() attributes {a = #mhlo_ext.layout<"{0,0}">}

// -----

// expected-error @+1 {{is no permutation of its dimensions}}
func.func private @gap() attributes {a = #mhlo_ext.layout<"{0,2}">}

// -----

// expected-error @+1 {{is no permutation of its dimensions}}
func.func private @negative() attributes {a = #mhlo_ext.layout<"{-1}">}

// -----

// expected-error @+1 {{the tile (0) needs positive sizes}}
func.func private @empty_tile() attributes {a = #mhlo_ext.layout<"{0:T(0)}">}

// -----

// expected-error @+1 {{S(-1) cannot be negative}}
func.func private @negative_space() attributes {a = #mhlo_ext.layout<"{0:S(-1)}">}

// -----

// expected-error @+1 {{but found 'T'}}
func.func private @out_of_order() attributes {a = #mhlo_ext.layout<"{0:S(1)T(2)}">}

// -----

func.func @wrong_rank(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{orders 1 dimensions, but 'tensor<2x3xf32>' has 2}}
  %0 = mhlo_ext.copy %x {mhlo_ext.layout = #mhlo_ext.layout<"{0}">} : tensor<2x3xf32>
  return
}

// -----

// expected-error @+1 {{has 1 layouts for 2 arrays}}
func.func private @leaf_count(tuple<tensor<f32>, tensor<f32>> {mhlo_ext.layout = [#mhlo_ext.layout<"{}">]})

// -----

// expected-error @+1 {{has the unknown attribute 'mhlo_ext.layuot'}}
func.func private @misspelled(tensor<f32> {mhlo_ext.layuot})

// -----

// expected-error @+1 {{negative bound -2}}
func.func private @negative_bound(tensor<?xf32, #mhlo_ext.bounds<-2>>)
