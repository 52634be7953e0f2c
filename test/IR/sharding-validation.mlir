// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics

func.func @wrong_rank(%x: tensor<4xf32>) {
  // expected-error @+1 {{cuts 2 dimensions, but 'tensor<4xf32>' has 1}}
  %0 = mhlo_ext.copy %x {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2,2]<=[4]}">} : tensor<4xf32>
  return
}

// -----

// expected-error @+1 {{argument 0: a tuple sharding does not fit 'tensor<f32>'}}
func.func private @tuple_on_array(tensor<f32> {mhlo_ext.sharding = #mhlo_ext.sharding<"{{manual}}">})

// -----

// expected-error @+1 {{result 0: the tuple sharding has 1 leaves, but the value has 2}}
func.func private @leaf_count() -> (tuple<tensor<f32>, tuple<tensor<f32>>> {mhlo_ext.sharding = #mhlo_ext.sharding<"{{manual}}">})

// -----

// expected-error @+1 {{must be a #mhlo_ext.sharding, but is "x"}}
func.func private @string(tensor<f32> {mhlo_ext.sharding = "x"})

// -----

module attributes {mhlo.num_partitions = 4 : i32} {
  // expected-error @+1 {{names device 4, but there are 4 partitions}}
  func.func private @id_too_large(tensor<f32> {mhlo_ext.sharding = #mhlo_ext.sharding<"{maximal device=4}">})
}

// -----

module attributes {mhlo.num_partitions = 4 : i32} {
  // expected-error @+1 {{uses 2 devices, but there are 4 partitions}}
  func.func private @idle_devices(tensor<4xf32> {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2]0,1}">})
}

// -----

// All of these are valid.
func.func private @any_id_without_partitions(tensor<4xf32> {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2]7,9}">})
func.func private @uneven_cuts(tensor<7xf32> {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[4]<=[4]}">})
func.func private @token(!mhlo_ext.token {mhlo_ext.sharding = #mhlo_ext.sharding<"{devices=[2]<=[2]}">})
func.func private @empty_tuple_without_leaf(tuple<> {mhlo_ext.sharding = #mhlo_ext.sharding<"{}">})
func.func private @empty_tuple_with_leaf(tuple<> {mhlo_ext.sharding = #mhlo_ext.sharding<"{{manual}}">})
