//===- Reference.td - The whole dialect, for its manual ----*- tablegen -*-===//

include "mhlo_ext/HloOps.td"
include "mhlo_ext/Ops.td"
