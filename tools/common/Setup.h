//===- Setup.h - What each tool starts with ---------------------*- C++ -*-===//

#ifndef MHLO_EXT_TOOLS_COMMON_SETUP_H
#define MHLO_EXT_TOOLS_COMMON_SETUP_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::mhlo_ext {

/// Registers upstream's dialects and ours, but not the stand-ins, and has
/// `--version` name this project.
void setUpTool(DialectRegistry &registry);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_TOOLS_COMMON_SETUP_H
