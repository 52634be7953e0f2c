// RUN: mhlo-ext-opt %s -xla-memory-schedule | FileCheck %s
// RUN: mhlo-ext-opt %s -xla-rematerialize=max-extra-flops=1000% | FileCheck %s

// The load would end %wide sooner if it came before the store.
// CHECK:     memref.store
// CHECK:     memref.load
// CHECK-NOT: memref.
func.func @main(%buffer: memref<index>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %wide = tensor.splat %x : tensor<1000xf32>
  %first = tensor.extract %wide[%c0] : tensor<1000xf32>
  %other = tensor.splat %first : tensor<2000xf32>
  %second = tensor.extract %other[%c0] : tensor<2000xf32>
  %whole = arith.fptosi %second : f32 to i32
  %index = arith.index_cast %whole : i32 to index
  memref.store %index, %buffer[] : memref<index>
  %loaded = memref.load %buffer[] : memref<index>
  %last = tensor.extract %wide[%loaded] : tensor<1000xf32>
  return %last : f32
}
