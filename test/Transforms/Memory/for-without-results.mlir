// RUN: mhlo-ext-opt %s --split-input-file -xla-optimize | FileCheck %s
// RUN: mhlo-ext-opt %s --split-input-file -xla-domain-isolate -xla-layout-assign | FileCheck %s
// RUN: mhlo-ext-opt %s --split-input-file -xla-rematerialize=report=%t.json | FileCheck %s

// CHECK-LABEL: func @for_without_results
// CHECK: memref.store
func.func @for_without_results(%a: index, %b: index, %c: index, %m: memref<?xindex>) {
  scf.for %i = %a to %b step %c {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  return
}
