# Prints `count` public functions that share only a reducer. Each has a callee
# of its own, shardings, transposes that cancel, and a value worth making twice.
BEGIN {
  t = "tensor<8x8xf32>"
  s = "tensor<f32>"
  print "func.func private @sum(%a: " s ", %b: " s ") -> " s " {"
  print "  %c = mhlo_ext.add %a, %b : " s "\n  return %c : " s "\n}"
  for (i = 0; i < count; i++) {
    device = "{mhlo_ext.sharding = #mhlo_ext.sharding<\"{maximal device=" i % 3 "}\">}"
    print "func.func private @callee" i "(%x: " t ") -> " t " {"
    print "  %t = mhlo_ext.transpose %x, permutation = [1, 0] : " t "\n  return %t : " t "\n}"
    print "func.func @root" i "(%x: " t ", %one: " s ") -> " s " {"
    print "  %kept = mhlo_ext.add %x, %one " device " : (" t ", " s ") -> " t
    print "  %a = mhlo_ext.reverse %kept, dimensions = [0] : " t
    print "  %b = mhlo_ext.call %a, callee = @callee" i " : " t
    print "  %c = mhlo_ext.transpose %b, permutation = [1, 0] : " t
    print "  %d = mhlo_ext.multiply %c, %kept : " t
    print "  %r = mhlo_ext.reduce %d, %one, dimensions = [0, 1], to_apply = @sum : (" t ", " s ") -> " s
    print "  return %r : " s "\n}"
  }
}
