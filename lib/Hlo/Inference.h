//===- Inference.h - The result shapes that hand-written HLO leaves out ---===//

#ifndef MHLO_EXT_LIB_HLO_INFERENCE_H
#define MHLO_EXT_LIB_HLO_INFERENCE_H

#include "mlir/IR/Operation.h"

namespace mlir::mhlo_ext::hlo {

/// Null if the operands and attributes do not tell, or do not fit each other.
/// The op's verifier has the last word. `module` holds its callees.
Type inferResultType(Operation *op, Operation *module);

/// Checks the shapes of the op's result against those that are inferred.
LogicalResult checkResultShapes(Operation *op,
                                function_ref<InFlightDiagnostic()> emitError);

} // namespace mlir::mhlo_ext::hlo

#endif // MHLO_EXT_LIB_HLO_INFERENCE_H
