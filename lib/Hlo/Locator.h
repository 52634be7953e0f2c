//===- Locator.h - The line and column of a place in text -------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_HLO_LOCATOR_H
#define MHLO_EXT_LIB_HLO_LOCATOR_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::mhlo_ext::hlo {

/// For the main file. Counts lines as it goes, so it is quickest when asked in
/// the order of the text.
class Locator {
public:
  Locator(const llvm::SourceMgr &sources, MLIRContext *context);

  Location operator()(const char *at);

private:
  const llvm::SourceMgr &sources;
  StringAttr file;
  /// The furthest place so far, and its line.
  const char *reached, *lineStart;
  unsigned line = 1;
};

} // namespace mlir::mhlo_ext::hlo

#endif // MHLO_EXT_LIB_HLO_LOCATOR_H
