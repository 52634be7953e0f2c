//===- ChloDialect.cpp - The stand-in for CHLO ----------------------------===//

#include "lib/Stablehlo/StandIn.h"

#include "mhlo_ext/ChloDialect.h.inc"

#include "mhlo_ext/ChloDialect.cpp.inc"

#define GET_OP_CLASSES
#include "mhlo_ext/ChloOps.h.inc"

#define GET_OP_CLASSES
#include "mhlo_ext/ChloOps.cpp.inc"

using namespace mlir;
using namespace mlir::mhlo_ext;

void stand_in::chlo::ChloDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "mhlo_ext/ChloOps.cpp.inc"
      >();
  addInterfaces<AlwaysInline, ExplainBytecode>();
  allowUnknownOperations();
  allowUnknownTypes();
  // Passes turn its ops into StableHLO's, and may load no dialect as they run.
  getContext()->getOrLoadDialect("stablehlo");
}

void stand_in::insertChlo(DialectRegistry &registry) {
  registry.insert<chlo::ChloDialect>();
}
