//===- Passes.cpp - The passes, in C --------------------------------------===//

#include "mhlo_ext-c/Passes.h"

#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/CAPI/Pass.h"

using namespace mlir::mhlo_ext;

extern "C" {
#include "mhlo_ext/Passes.capi.cpp.inc"
}
