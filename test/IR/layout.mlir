// RUN: mhlo-ext-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: mhlo-ext-opt %s --emit-bytecode | mhlo-ext-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @every_part
func.func private @every_part() attributes {cases = [
  // CHECK-SAME: <"{}">
  #mhlo_ext.layout<"{}">,
  // CHECK-SAME: <"{0,2,1}">
  #mhlo_ext.layout<"{0,2,1}">,
  // CHECK-SAME: <"{:T(128)}">
  #mhlo_ext.layout<"{:T(128)}">,
  // CHECK-SAME: <"{1,0:T(8,128)(2,1)E(4)S(1)}">
  #mhlo_ext.layout<"{1,0:T(8,128)(2,1)E(4)S(1)}">,
  // CHECK-SAME: <"{2,1,0:T(*,2,2)}">
  #mhlo_ext.layout<"{2,1,0:T(*,2,2)}">,
  // CHECK-SAME: <"{1,0:D(D,C)T(2)L(8)#(u32)*(u64)E(4)S(5)SC(0:4)(1:2,6)P(f32[4]{0})M(8)}">
  #mhlo_ext.layout<"{1,0:D(D,C)T(2)L(8)#(u32)*(u64)E(4)S(5)SC(0:4)(1:2,6)P(f32[4]{0})M(8)}">
]}

// CHECK-LABEL: @defaults_are_dropped
func.func private @defaults_are_dropped() attributes {cases = [
  // CHECK-SAME: <"{1,0}">
  #mhlo_ext.layout<"{ 1, 0 }">,
  // CHECK-SAME: <"{0}">
  #mhlo_ext.layout<"{0:E(0)S(0)}">
]}
