# A tuple of n column-major arrays, each on its own device and taken out again.
BEGIN {
  print "HloModule wide\nENTRY main {"
  for (i = 0; i < n; i++) {
    sharding = "{maximal device=" i "}"
    print "p" i " = f32[2,2]{0,1} parameter(" i "), sharding=" sharding
    comma = i ? ", " : ""
    shapes = shapes comma "f32[2,2]{0,1}"
    names = names comma "p" i
    shardings = shardings comma sharding
  }
  print "t = (" shapes ") tuple(" names "), sharding={" shardings "}"
  for (i = 0; i < n; i++)
    print "e" i " = f32[2,2]{0,1} get-tuple-element(t), index=" i ", sharding={maximal device=" i "}"
  print "}"
}
