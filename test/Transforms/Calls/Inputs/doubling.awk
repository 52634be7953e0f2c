# Prints `levels` computations, each of which calls the one before it twice.
BEGIN {
  print "HloModule doubling"
  print "level0 {\n  x = f32[4] parameter(0)\n  ROOT r = f32[4] negate(x)\n}"
  for (i = 1; i <= levels; i++) {
    printf "%slevel%d {\n  x = f32[4] parameter(0)\n", (i == levels ? "ENTRY " : ""), i
    printf "  a = f32[4] call(x), to_apply=level%d\n", i - 1
    printf "  ROOT b = f32[4] call(a), to_apply=level%d\n}\n", i - 1
  }
}
