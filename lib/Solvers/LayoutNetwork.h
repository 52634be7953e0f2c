//===- LayoutNetwork.h - The cost of each choice of candidates --*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_LAYOUTNETWORK_H
#define MHLO_EXT_LIB_SOLVERS_LAYOUTNETWORK_H

#include "lib/Solvers/CostNetwork.h"
#include "lib/Solvers/LayoutCandidates.h"

namespace mlir::mhlo_ext {

/// A move counts `once`, plus `byRuns` times its runs. Prices go with the runs.
struct LayoutWeights {
  double once, byRuns;

  double weigh(double runs) const { return once + byRuns * runs; }
};

/// The network's first variables are the graph's, and its labels are places
/// among their candidates. It never costs less than the graph, and for the
/// first candidates just as much.
CostNetwork buildLayoutNetwork(LayoutGraph &graph, const Candidates &candidates,
                               LayoutWeights weights);

/// A network that costs no more than the bytes that any labels move. Each
/// variable gets a label for all the orders that are no candidates.
CostNetwork buildRelaxedLayoutNetwork(LayoutGraph &graph,
                                      const Candidates &candidates);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_LAYOUTNETWORK_H
