//===- HloText.h - HLO text, in and out -------------------------*- C++ -*-===//

#ifndef MHLO_EXT_HLO_HLOTEXT_H
#define MHLO_EXT_HLO_HLOTEXT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace mlir::mhlo_ext {

/// Whether `text` starts like an HLO module, and not like MLIR.
bool isHloText(StringRef text);

/// Reads and verifies the main buffer of `sources`. After an error, which goes
/// to the context's diagnostics, the result is null.
OwningOpRef<ModuleOp> readHlo(const llvm::SourceMgr &sources,
                              MLIRContext *context);

/// Writes a verified module of mhlo_ext ops. After an error it has written
/// nothing.
LogicalResult writeHlo(ModuleOp module, raw_ostream &os);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_HLO_HLOTEXT_H
