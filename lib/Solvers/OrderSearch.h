//===- OrderSearch.h - A low peak, with a bound on the lowest ---*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_ORDERSEARCH_H
#define MHLO_EXT_LIB_SOLVERS_ORDERSEARCH_H

#include "lib/Solvers/Heap.h"

namespace mlir::mhlo_ext {

struct SearchResult {
  std::vector<Order> orders;
  int64_t peak = 0;
  /// No legal order has a lower peak.
  int64_t lowerBound = 0;
  /// The moment at which the bound was found.
  unsigned bottleneck = 0;
};

/// Improves on the best of `starts`, of which the first wins a tie.
/// Effort is counted in passes over the problem; with none it only finds a
/// bound. `predecessors` is as for Moments, with each list sorted.
SearchResult searchOrders(const HeapProblem &problem,
                          llvm::ArrayRef<Lists> predecessors,
                          llvm::ArrayRef<std::vector<Order>> starts,
                          uint64_t effort);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_ORDERSEARCH_H
