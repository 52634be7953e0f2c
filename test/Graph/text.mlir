// Whatever a name, a scope or a path holds, Graphviz shows it as text.
// RUN: mhlo-ext-opt %s --allow-unregistered-dialect -xla-graph-dump='path=- metadata' -o /dev/null | %render | FileCheck %s

// CHECK: title: <b>&amp;"m"\G</script> | Computation f<'é'>\N
module @"<b>&amp;\"m\"\\G</script>" {
  func.func @"f<'é'>\\N"(%x: f32 loc("x<0>&\"\\N\"")) -> f32 {
    // CHECK-DAG: Parameter 0 | x<0>&"\N" |
    // CHECK-DAG: toy.a | {{.*}}jit(f)/<lambda>&lt;\N\l\E\\日本語</script> | C:\Netz\<ü>&"q".py:7
    %a = "toy.a"(%x) : (f32) -> f32 loc("jit(f)/<lambda>&lt;\\N\\l\\E\\\\日本語</script>"("C:\\Netz\\<ü>&\"q\".py":7:1))
    // CHECK-DAG: note=</td>]; --> &#65; \ |
    %b = "toy.b"(%a) {note = "</td>]; --> &#65; \\"} : (f32) -> f32
    // CHECK-DAG: bytes=a\x0ab\x00c�d |
    %c = "toy.c"(%b) {bytes = "a\0Ab\00c\FFd"} : (f32) -> f32
    return %c : f32
  }
}
