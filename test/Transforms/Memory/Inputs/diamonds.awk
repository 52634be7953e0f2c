# Prints `count` stacked diamonds, and one light op beside them.
BEGIN {
  print "HloModule diamonds\nENTRY main {"
  print "  join0 = f32[8,8] parameter(0)"
  print "  light = f32[8,8] iota(), iota_dimension=0"
  for (i = 1; i <= count; i++) {
    printf "  left%d = f32[8,8] negate(join%d)\n", i, i - 1
    printf "  right%d = f32[8,8] abs(join%d)\n", i, i - 1
    printf "  join%d = f32[8,8] add(left%d, right%d)\n", i, i, i
  }
  printf "  ROOT r = f32[8,8] add(light, join%d)\n}\n", count
}
