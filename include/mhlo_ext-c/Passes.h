//===- Passes.h - The passes --------------------------------------*- C -*-===//
//
// Declares mlirRegisterMhloExtPasses(), and mlirCreateMhloExtXlaOptimizePass()
// and its like. To set options, register the passes and parse a pipeline.
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_C_PASSES_H
#define MHLO_EXT_C_PASSES_H

#include "mlir-c/Support.h"

#include "mhlo_ext/Passes.capi.h.inc"

#endif // MHLO_EXT_C_PASSES_H
