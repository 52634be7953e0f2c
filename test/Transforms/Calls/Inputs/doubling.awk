# Prints `levels` computations, each of which calls the one before it twice.
# With `loops`, it runs that as the body of two loops.
BEGIN {
  run = loops ? "while(%s), condition=never, body=level%d" : "call(%s), to_apply=level%d"
  print "HloModule doubling"
  if (loops)
    print "never {\n  x = f32[4] parameter(0)\n  ROOT no = pred[] constant(false)\n}"
  print "level0 {\n  x = f32[4] parameter(0)\n  ROOT r = f32[4] negate(x)\n}"
  for (i = 1; i <= levels; i++) {
    printf "%slevel%d {\n  x = f32[4] parameter(0)\n", (i == levels ? "ENTRY " : ""), i
    printf "  a = f32[4] " run "\n", "x", i - 1
    printf "  ROOT b = f32[4] " run "\n}\n", "a", i - 1
  }
}
