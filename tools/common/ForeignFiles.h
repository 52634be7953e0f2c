//===- ForeignFiles.h - Files that people take for programs -----*- C++ -*-===//

#ifndef MHLO_EXT_TOOLS_COMMON_FOREIGNFILES_H
#define MHLO_EXT_TOOLS_COMMON_FOREIGNFILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::mhlo_ext {

/// What the file is, and how to get the program instead; empty if it may be
/// one that the tools read.
StringRef explainForeignFile(StringRef bytes);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_TOOLS_COMMON_FOREIGNFILES_H
