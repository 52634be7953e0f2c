//===- LateReads.h - Reads of what an update has overwritten ----*- C++ -*-===//
//
// Such an order is legal, and the simulated heap charges nothing for it, but a
// back end must copy the value first.
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_LIB_SOLVERS_LATEREADS_H
#define MHLO_EXT_LIB_SOLVERS_LATEREADS_H

#include "lib/Solvers/Moments.h"

namespace mlir::mhlo_ext {

struct LateRead {
  unsigned value;
  /// Moments of one frame: the reader may be the writer itself, or the frame's
  /// end.
  unsigned writer, reader;
};

/// In the order of the values.
std::vector<LateRead> findLateReads(const HeapProblem &problem,
                                    const Moments &moments,
                                    llvm::ArrayRef<Order> orders);

/// Puts reads before the updates that overwrite them, where that does not raise
/// the peak. `predecessors` and `effort` are as for searchOrders().
void avoidLateReads(const HeapProblem &problem,
                    llvm::ArrayRef<Lists> predecessors,
                    std::vector<Order> &orders, uint64_t effort);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_LATEREADS_H
