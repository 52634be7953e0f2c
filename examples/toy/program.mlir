!wide = tensor<64x256xf32>
!square = tensor<64x64xf32>

func.func @main(%x: !square, %w: !wide, %v: tensor<256x64xf32>) -> !square {
  %a = toy.matmul %x, %w : (!square, !wide) -> !wide
  %b = toy.matmul %x, %w : (!square, !wide) -> !wide
  %c = toy.matmul %a, %v : (!wide, tensor<256x64xf32>) -> !square
  %d = toy.matmul %b, %v : (!wide, tensor<256x64xf32>) -> !square
  %e = toy.max %c, %d {mhlo_ext.sharding = #mhlo_ext.sharding<"{maximal device=1}">} : (!square, !square) -> !square
  return %e : !square
}
