//===- HloPipeline.h - Runs passes with HLO text on either side -*- C++ -*-===//

#ifndef MHLO_EXT_TOOLS_OPT_HLOPIPELINE_H
#define MHLO_EXT_TOOLS_OPT_HLOPIPELINE_H

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

namespace mlir::mhlo_ext {

/// Like MlirOptMain(), but the input may be HLO, and with `emitHlo` the output
/// is.
LogicalResult runWithHlo(raw_ostream &os,
                         std::unique_ptr<llvm::MemoryBuffer> input,
                         DialectRegistry &registry,
                         const MlirOptMainConfig &config, bool emitHlo);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_TOOLS_OPT_HLOPIPELINE_H
