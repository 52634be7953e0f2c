//===- Recompute.h - Trading work for memory --------------------*- C++ -*-===//
//
// A plan lists the ops of one body, some of them more than once. Each op reads
// the latest copy of its operands, so repeating an op frees its results from
// their last use before that point.
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_LIB_SOLVERS_RECOMPUTE_H
#define MHLO_EXT_LIB_SOLVERS_RECOMPUTE_H

#include "lib/Solvers/Lists.h"
#include "llvm/ADT/Sequence.h"

#include <cstdint>

namespace mlir::mhlo_ext {

/// A slot is a place in the order that the problem was made from: an op, and
/// whatever is put in front of it. Memory that no plan changes has no value
/// here, and is background.
struct RecomputeProblem {
  struct Op {
    /// Of one more copy: what the allowance counts, and what is minimized.
    double flops = 0, work = 0;
    unsigned firstValue = 0, numValues = 0;
    /// The last slot that a new copy may stand in.
    unsigned deadline = kNone;
    bool isRepeatable = false;

    auto getValues() const {
      return llvm::seq(firstValue, firstValue + numValues);
    }
  };

  /// Each after those that it reads.
  std::vector<Op> ops;
  /// By op, without repeats: the values that it reads, and those of them whose
  /// memory a result takes if they die there.
  Lists operands, reusable;
  /// By value.
  std::vector<int64_t> bytes;
  std::vector<unsigned> producers;
  /// By slot: the background in front of its op.
  std::vector<int64_t> background;
};

struct PlanStep {
  unsigned op, slot;
  int64_t background;
  /// Whether it is a new copy, and not the slot's own op.
  bool isNew;

  bool operator==(const PlanStep &other) const {
    return op == other.op && slot == other.slot && isNew == other.isNew;
  }
};
using Plan = std::vector<PlanStep>;

/// What lowerPlan() may spend, and where it stops.
struct RecomputeLimits {
  /// The most work to pay for a byte.
  double rate;
  /// The most flops to add.
  double flops;
  /// A peak that is low enough.
  int64_t floor;
};

/// Repeats ops for as long as that lowers the peak. Returns whether more flops
/// would have been of use.
bool lowerPlan(const RecomputeProblem &problem, Plan &plan,
               RecomputeLimits limits);

/// Takes out the copies that a peak of `limit` does not need, costly ones
/// first.
void trimPlan(const RecomputeProblem &problem, Plan &plan, int64_t limit);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_RECOMPUTE_H
