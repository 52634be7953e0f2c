//===- StablehloIntegers.h - StableHLO's lists, by HLO's names --*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SEMANTICS_STABLEHLOINTEGERS_H
#define MHLO_EXT_LIB_SEMANTICS_STABLEHLOINTEGERS_H

#include "mlir/IR/Operation.h"

namespace mlir::mhlo_ext {

/// The list that this project's HLO op calls `name`. StableHLO may call it
/// something else, or keep it in a field of another attribute.
SmallVector<int64_t> getStablehloIntegers(Operation *op, StringRef name);

/// Replaces a list that is kept in such a way. Returns false for one that is a
/// plain attribute.
bool setStablehloIntegers(Operation *op, StringRef name,
                          ArrayRef<int64_t> values);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SEMANTICS_STABLEHLOINTEGERS_H
