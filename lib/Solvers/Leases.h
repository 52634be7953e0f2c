//===- Leases.h - Memory in the form that a cut can price -------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_LEASES_H
#define MHLO_EXT_LIB_SOLVERS_LEASES_H

#include "lib/Solvers/Moments.h"

namespace mlir::mhlo_ext {

/// A lease takes its bytes from one moment until the last of some others. Under
/// every order and at every tick, the leases that run and the handovers there,
/// less any reuse, come to no more than the simulated heap, and for all but odd
/// programs to just that.
struct Leases {
  Leases(const HeapProblem &problem, const Moments &moments);

  std::vector<int64_t> bytes;
  std::vector<unsigned> starts;
  Lists uses;

  /// By moment: the bytes that count twice there, as one value of a buffer
  /// takes over from another.
  std::vector<int64_t> handovers;
  /// By moment: the leases whose memory its results may take if they end there,
  /// and the most bytes that this can save.
  Lists reusable;
  std::vector<int64_t> reuseLimits;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_LEASES_H
