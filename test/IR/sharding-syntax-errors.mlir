// RUN: mhlo-ext-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{'maximal' and 'device=N' go together}}
func.func private @no_device() attributes {a = #mhlo_ext.sharding<"{maximal}">}

// -----

// expected-error @+1 {{needs one kind, but this has 2}}
func.func private @two_kinds() attributes {a = #mhlo_ext.sharding<"{manual replicated}">}

// -----

// expected-error @+1 {{but found 'replicate'}}
func.func private @misspelled() attributes {a = #mhlo_ext.sharding<"{replicate}">}

// -----

// expected-error @+1 {{needs at least two}}
func.func private @one_id() attributes {a = #mhlo_ext.sharding<"{devices=[1]0}">}

// -----

// expected-error @+1 {{expected 'T'}}
func.func private @no_transpose() attributes {a = #mhlo_ext.sharding<"{devices=[4]<=[2,2]}">}

// -----

// expected-error @+1 {{T(0, 0) is no permutation of 2 dimensions}}
func.func private @no_permutation() attributes {a = #mhlo_ext.sharding<"{devices=[4]<=[2,2]T(0,0)}">}

// -----

// expected-error @+1 {{tuple shardings do not nest}}
func.func private @nested() attributes {a = #mhlo_ext.sharding<"{{{manual}}}">}

// -----

// expected-error @+1 {{device 1 is listed twice}}
func.func private @repeated_id() attributes {a = #mhlo_ext.sharding<"{devices=[2]1,1}">}

// -----

// expected-error @+1 {{the device id -1 is negative}}
func.func private @negative_id() attributes {a = #mhlo_ext.sharding<"{devices=[2]0,-1}">}

// -----

// expected-error @+1 {{the grid has 4 cells, but 3 devices}}
func.func private @short_list() attributes {a = #mhlo_ext.sharding<"{devices=[2,2]0,1,2}">}

// -----

// expected-error @+1 {{a grid needs from 1 to}}
func.func private @huge_grid() attributes {a = #mhlo_ext.sharding<"{devices=[4294967296,4294967296]<=[1]}">}

// -----

// expected-error @+1 {{has 2 subgroups, but its grid has 1}}
func.func private @many_subgroups() attributes {a = #mhlo_ext.sharding<"{devices=[2]<=[2] last_tile_dims={manual, replicated}}">}

// -----

// expected-error @+1 {{but found 'x'}}
func.func private @trailing_text() attributes {a = #mhlo_ext.sharding<"{manual} x">}

// -----

// expected-error @+1 {{the mesh has no axis "y"}}
func.func private @no_such_axis() attributes {a = #mhlo_ext.sharding<"{mesh['x'=2], [{'y'}]}">}

// -----

// expected-error @+1 {{uses a part of the mesh twice}}
func.func private @axis_used_twice() attributes {a = #mhlo_ext.sharding<"{mesh['x'=2], [{'x'},{'x'}]}">}
