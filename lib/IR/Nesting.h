//===- Nesting.h - A limit that MLIR's parser lacks -------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_IR_NESTING_H
#define MHLO_EXT_LIB_IR_NESTING_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::mhlo_ext {

inline constexpr unsigned kMaxBracketDepth = 1000;

/// The first bracket in MLIR text that is nested past the limit, or null. The
/// parser recurses at each, so text from outside is checked before it is read.
const char *findDeepNesting(StringRef text);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_IR_NESTING_H
