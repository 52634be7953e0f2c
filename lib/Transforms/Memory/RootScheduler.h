//===- RootScheduler.h - Ordering what one function runs --------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_MEMORY_ROOTSCHEDULER_H
#define MHLO_EXT_LIB_TRANSFORMS_MEMORY_ROOTSCHEDULER_H

#include "lib/Solvers/OrderSearch.h"
#include "lib/Transforms/Memory/BodyGraph.h"
#include "lib/Transforms/Memory/HeapModel.h"

namespace mlir::mhlo_ext {

class RootScheduler {
public:
  /// Leaves the bodies in `settled` as they are.
  RootScheduler(const HeapModel &model, const DenseSet<Block *> &settled,
                Semantics &semantics, Effects &effects);

  std::vector<Order> order(ScheduleAlgorithm algorithm);
  /// Starts from the best of XLA's orders and the present one.
  SearchResult search(unsigned effort);
  ArrayRef<Lists> getPredecessors() const { return predecessors; }

  /// Moves the ops, after which the model is out of date.
  void apply(ArrayRef<Order> orders) const;

private:
  const HeapModel &model;
  std::vector<std::optional<BodyGraph>> graphs;
  std::vector<Lists> predecessors;
};

/// What work on a root has to itself, or shares with roots that come in turn.
struct RootContext {
  Semantics &semantics;
  Effects &effects;
  /// The bodies that an earlier root ran. The work adds its own.
  DenseSet<Block *> &settled;
};

/// Does `work` for each root that is not `settled`, for independent ones side
/// by side. The entry comes first: it has the first say on the bodies that it
/// shares.
LogicalResult
forEachRoot(ModuleOp module, const Program &program,
            const DenseSet<Block *> &settled,
            function_ref<LogicalResult(Block *, RootContext)> work);

/// The body that a report describes; null after an error.
Block *getReportedBody(ModuleOp module);

/// Says so on a module of HLO. Other dialects' programs are left with nothing
/// of ours in them.
void markScheduled(ModuleOp module);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_MEMORY_ROOTSCHEDULER_H
