// RUN: mhlo-ext-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: mhlo-ext-opt %s --emit-bytecode | mhlo-ext-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @every_kind
func.func private @every_kind() attributes {cases = [
  // CHECK-SAME: <"{replicated}">
  #mhlo_ext.sharding<"{replicated}">,
  // CHECK-SAME: <"{manual}">
  #mhlo_ext.sharding<"{manual}">,
  // CHECK-SAME: <"{unknown}">
  #mhlo_ext.sharding<"{unknown}">,
  // CHECK-SAME: <"{unreduced}">
  #mhlo_ext.sharding<"{unreduced}">,
  // CHECK-SAME: <"{maximal device=3}">
  #mhlo_ext.sharding<"{maximal device=3}">,
  // CHECK-SAME: <"{maximal device=-1}">
  #mhlo_ext.sharding<"{maximal device=-1}">,
  // CHECK-SAME: <"{devices=[2,2]3,0,1,2}">
  #mhlo_ext.sharding<"{devices=[2,2]3,0,1,2}">,
  // CHECK-SAME: <"{devices=[2,3]<=[3,2]T(1,0)}">
  #mhlo_ext.sharding<"{devices=[2,3]<=[3,2]T(1,0)}">,
  // CHECK-SAME: <"{devices=[2,1,4]<=[8] last_tile_dim_replicate}">
  #mhlo_ext.sharding<"{devices=[2,1,4]<=[8] last_tile_dim_replicate}">,
  // CHECK-SAME: <"{devices=[2,2,2]<=[8] last_tile_dims={manual, replicated}}">
  #mhlo_ext.sharding<"{devices=[2,2,2]<=[8] last_tile_dims={manual, replicated}}">,
  // CHECK-SAME: <"{unknown shard_as 1}">
  #mhlo_ext.sharding<"{unknown shard_as 1}">,
  // CHECK-SAME: <"{replicated shard_like 2}">
  #mhlo_ext.sharding<"{replicated shard_like 2}">,
  // CHECK-SAME{LITERAL}: <"{{maximal device=0}, {replicated}}">
  #mhlo_ext.sharding<"{{maximal device=0}, {replicated}}">,
  // CHECK-SAME: <"{}">
  #mhlo_ext.sharding<"{}">
]}

// CHECK-LABEL: @ids_become_an_iota
func.func private @ids_become_an_iota() attributes {cases = [
  // CHECK-SAME: <"{devices=[2]<=[2]}">
  #mhlo_ext.sharding<"{devices=[2]0,1}">,
  // CHECK-SAME: <"{devices=[2,3]<=[3,2]T(1,0)}">
  #mhlo_ext.sharding<"{devices=[2,3]0,2,4,1,3,5}">,
  // CHECK-SAME: <"{devices=[4,2]<=[2,2,2]T(0,2,1)}">
  #mhlo_ext.sharding<"{devices=[4,2]0,2,1,3,4,6,5,7}">,
  // CHECK-SAME: <"{devices=[8]<=[8]}">
  #mhlo_ext.sharding<"{devices=[8]<=[2,1,4]T(0,1,2)}">
]}

// CHECK-LABEL: @subgroups_are_normalized
func.func private @subgroups_are_normalized() attributes {cases = [
  // CHECK-SAME: <"{replicated}">
  #mhlo_ext.sharding<"{devices=[1,4]<=[4] last_tile_dim_replicate}">,
  // CHECK-SAME: <"{manual}">
  #mhlo_ext.sharding<"{devices=[1,4]<=[4] last_tile_dims={manual}}">,
  // CHECK-SAME: <"{devices=[4]<=[4]}">
  #mhlo_ext.sharding<"{devices=[4,1]<=[4] last_tile_dim_replicate}">,
  // CHECK-SAME: <"{devices=[2,2]<=[4] last_tile_dim_replicate}">
  #mhlo_ext.sharding<"{devices=[2,2]<=[4] last_tile_dims={replicated}}">,
  // CHECK-SAME: <"{devices=[2,2]<=[4] last_tile_dim_replicate}">
  #mhlo_ext.sharding<"{devices=[2,2]1,0,3,2 last_tile_dim_replicate}">,
  // CHECK-SAME: <"{devices=[2,2]2,3,0,1 last_tile_dim_replicate}">
  #mhlo_ext.sharding<"{devices=[2,2]3,2,1,0 last_tile_dim_replicate}">,
  // CHECK-SAME: <"{devices=[1,3,2]<=[2,3]T(1,0) last_tile_dims={manual, replicated}}">
  #mhlo_ext.sharding<"{devices=[1,2,3]<=[6] last_tile_dims={replicated, manual}}">
]}

// CHECK-LABEL: @spelling_is_dropped
func.func private @spelling_is_dropped() attributes {cases = [
  // CHECK-SAME: <"{maximal device=1}">
  #mhlo_ext.sharding<"{ device=1  maximal }">,
  // CHECK-SAME: <"{devices=[2,2]<=[4] last_tile_dim_replicate}">
  #mhlo_ext.sharding<"{last_tile_dim_replicate devices=[2,2]<=[4]}">,
  // CHECK-SAME: <"{replicated}">
  #mhlo_ext.sharding<"{replicated metadata={op_name=\"a}\"}}">,
  // CHECK-SAME: <"{manual}">
  #mhlo_ext.sharding<"{manual metadata={{op_name=\"a\"}, {op_name=\"b\"}}}">
]}

// CHECK-LABEL: @mesh_forms
func.func private @mesh_forms() attributes {cases = [
  // CHECK-SAME: <"{devices=[2,1,4]<=[8] last_tile_dim_replicate}">
  #mhlo_ext.sharding<"{mesh['x'=2,'y'=4], [{'x'},{?}]}">,
  // CHECK-SAME: <"{devices=[4,2]<=[2,4]T(1,0)}">
  #mhlo_ext.sharding<"{mesh['x'=2,'y'=4], [{'y'},{'x'}]}">,
  // CHECK-SAME: <"{devices=[2]1,0}">
  #mhlo_ext.sharding<"{mesh['x'=2], device_ids=(1,0), [{'x'}]}">,
  // CHECK-SAME: <"{devices=[2,2]<=[2,2]T(1,0) last_tile_dims={manual}}">
  #mhlo_ext.sharding<"{mesh['x'=2,'y'=2], [{'y'}], manual={'x'}}">,
  // CHECK-SAME: <"{maximal device=3}">
  #mhlo_ext.sharding<"{single_device[device_id=3]}">
]}
