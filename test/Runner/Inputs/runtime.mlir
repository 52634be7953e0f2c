// What compare.py links with a program: an allocator that counts bytes, and input and output.

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @printf(!llvm.ptr, ...) -> i32

llvm.mlir.global internal @live(0 : i64) : i64
llvm.mlir.global internal @peak(0 : i64) : i64
llvm.mlir.global internal @seed(1 : i32) : i32
llvm.mlir.global internal constant @bytes_format("%ld %ld\0A\00")
// Nine digits tell any two floats apart.
llvm.mlir.global internal constant @element_format("%.9g\0A\00")

llvm.func @count(%change: i64) {
  %live = llvm.mlir.addressof @live : !llvm.ptr
  %peak = llvm.mlir.addressof @peak : !llvm.ptr
  %old_live = llvm.load %live : !llvm.ptr -> i64
  %old_peak = llvm.load %peak : !llvm.ptr -> i64
  %new_live = llvm.add %old_live, %change : i64
  %new_peak = llvm.intr.smax(%old_peak, %new_live) : (i64, i64) -> i64
  llvm.store %new_live, %live : i64, !llvm.ptr
  llvm.store %new_peak, %peak : i64, !llvm.ptr
  llvm.return
}

// A block's size is kept in front of it, as free is not told the size.
llvm.func @_mlir_memref_to_llvm_alloc(%size: i64) -> !llvm.ptr {
  llvm.call @count(%size) : (i64) -> ()
  %header = llvm.mlir.constant(16 : i64) : i64
  %total = llvm.add %size, %header : i64
  %block = llvm.call @malloc(%total) : (i64) -> !llvm.ptr
  llvm.store %size, %block : i64, !llvm.ptr
  %data = llvm.getelementptr %block[16] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return %data : !llvm.ptr
}

llvm.func @_mlir_memref_to_llvm_free(%data: !llvm.ptr) {
  %block = llvm.getelementptr %data[-16] : (!llvm.ptr) -> !llvm.ptr, i8
  %size = llvm.load %block : !llvm.ptr -> i64
  %zero = llvm.mlir.constant(0 : i64) : i64
  %change = llvm.sub %zero, %size : i64
  llvm.call @count(%change) : (i64) -> ()
  llvm.call @free(%block) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @print_peak_and_live() {
  %format = llvm.mlir.addressof @bytes_format : !llvm.ptr
  %peak = llvm.mlir.addressof @peak : !llvm.ptr
  %live = llvm.mlir.addressof @live : !llvm.ptr
  %0 = llvm.load %peak : !llvm.ptr -> i64
  %1 = llvm.load %live : !llvm.ptr -> i64
  llvm.call @printf(%format, %0, %1) vararg(!llvm.func<i32 (ptr, ...)>)
      : (!llvm.ptr, i64, i64) -> i32
  llvm.return
}

// Fills with numbers in [-0.5, 0.5) from a linear congruential generator.
func.func @randomize(%matrix: memref<?x?xf32>) {
  %seed = llvm.mlir.addressof @seed : !llvm.ptr
  %multiplier = arith.constant 1664525 : i32
  %increment = arith.constant 1013904223 : i32
  %range = arith.constant 4294967296.0 : f32
  linalg.map outs(%matrix : memref<?x?xf32>) (%unused: f32) {
    %0 = llvm.load %seed : !llvm.ptr -> i32
    %1 = arith.muli %0, %multiplier : i32
    %2 = arith.addi %1, %increment : i32
    llvm.store %2, %seed : i32, !llvm.ptr
    %3 = arith.sitofp %2 : i32 to f32
    %4 = arith.divf %3, %range : f32
    linalg.yield %4 : f32
  }
  return
}

func.func @print(%matrix: memref<?x?xf32>) {
  %format = llvm.mlir.addressof @element_format : !llvm.ptr
  linalg.map outs(%matrix : memref<?x?xf32>) (%element: f32) {
    %wide = arith.extf %element : f32 to f64
    llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
    linalg.yield %element : f32
  }
  return
}
