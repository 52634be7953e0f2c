//===- OrderWalk.h - Moves one op at a time ---------------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_ORDERWALK_H
#define MHLO_EXT_LIB_SOLVERS_ORDERWALK_H

#include "lib/Solvers/OrderSearch.h"

namespace mlir::mhlo_ext {

/// Improves `best` by up to `steps` moves of one op, the same on every run. It
/// finds what cuts miss in a small problem, and is too slow for a large one.
void walkOrders(const HeapProblem &problem, llvm::ArrayRef<Lists> predecessors,
                uint64_t steps, SearchResult &best);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_ORDERWALK_H
