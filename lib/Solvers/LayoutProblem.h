//===- LayoutProblem.h - What layout assignment must decide -----*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_LAYOUTPROBLEM_H
#define MHLO_EXT_LIB_SOLVERS_LAYOUTPROBLEM_H

#include "lib/Solvers/DimensionOrders.h"
#include "lib/Solvers/Lists.h"
#include "llvm/ADT/IntEqClasses.h"

namespace mlir::mhlo_ext {

/// Each slot needs an order, given by its number in `orders`. A slot is either
/// an array, or one use of an array; a use in another order than its array
/// costs a copy.
struct LayoutProblem {
  struct Slot {
    unsigned computation;
    /// For a use, the array that it reads.
    unsigned array = kNone;
    /// The order that it must have.
    unsigned pin = kNone;
    /// For an array, the order that it gets if nothing wants another.
    unsigned fallback = kNone;
    unsigned relation = kNone;
    /// For a loop body's result, the parameter that it becomes.
    unsigned nextIteration = kNone;
    /// For a use: those of one array with the same place share their copies.
    unsigned place = 0;
    llvm::ArrayRef<int64_t> shape = {};
    int64_t bytes = 0;
    /// Whether the pin binds only propagation, which cannot weigh the choices
    /// and ordered dimensions that it stands for.
    bool isPinSoft = false;
    /// For an array, whether its op is repeated where another would be copied,
    /// as a broadcast is.
    bool isRemade = false;
    /// Whether the pin is the target's, not the program's.
    bool isTargetPin = false;
    bool isParameter = false;
    /// Whether it is what a computation returns.
    bool isResult = false;
    /// Its preferences give way, as for the update of a dynamic-update-slice.
    bool yields = false;
    /// Its preferences go nowhere, as for a short operand of a concatenate.
    bool isMute = false;

    bool isUse() const { return array != kNone; }
  };

  /// What one op asks of the orders of its result and its uses.
  struct Relation {
    enum Kind { Same, Broadcast, Transpose, Reshape, Reduce } kind;
    unsigned result;
    llvm::SmallVector<unsigned, 2> uses;
    /// A transpose's permutation, where a broadcast puts each dimension, or the
    /// dimensions that a reduction keeps.
    llvm::ArrayRef<int64_t> dimensionMap;
    /// For a transpose or a reshape.
    llvm::ArrayRef<int64_t> operandShape, resultShape;
  };

  /// An op that moves its result's bytes unless its relation is free. A copy
  /// is a transpose by the identity. A side below rank 2 has no slot.
  struct Move {
    Relation relation;
    int64_t bytes;
    unsigned place;
    /// Whether it moves them twice where neither side's order suits a reshape.
    bool mayTakeTwo = false;

    unsigned getUse() const {
      return relation.uses.empty() ? kNone : relation.uses.front();
    }
  };

  /// Orders for some slots, and the price of all the op's runs with them.
  struct Option {
    llvm::SmallVector<std::pair<unsigned, unsigned>, 4> orders;
    double price;

    /// kNone if any will do.
    unsigned getOrder(unsigned slot) const;
  };
  /// The slots of one op, for which one of several options must hold.
  struct Choice {
    using OrderOfSlot = llvm::function_ref<unsigned(unsigned)>;

    llvm::SmallVector<unsigned, 4> slots;
    /// The cheapest first.
    llvm::SmallVector<Option, 2> options;

    /// The cheapest that holds; null if none does.
    const Option *findOption(OrderOfSlot getOrder) const;
    /// Infinite if none holds.
    double getPrice(OrderOfSlot getOrder) const;
  };

  OrderTable orders;
  /// Callees have lower numbers than their callers.
  unsigned numComputations = 0;
  std::vector<Slot> slots;
  std::vector<Relation> relations;
  /// The slots on both sides of a call, loop or branch, which must be alike.
  std::vector<std::pair<unsigned, unsigned>> ties;
  /// A branch's parameter, and the use that alone passes an array to it.
  std::vector<std::pair<unsigned, unsigned>> branchInputs;
  std::vector<Move> moves;
  std::vector<Choice> choices;
  /// A slot, and dimensions that must stay in row-major order among themselves.
  std::vector<std::pair<unsigned, DimensionSet>> orderedDimensions;
  /// By place: how often it runs.
  std::vector<double> runs;

  /// The slots that ties and relations force to have one order.
  llvm::IntEqClasses findAlikeSlots() const;
  /// The order of its use that makes a relation free, if there is one.
  std::optional<unsigned> deriveUse(const Relation &relation, unsigned result);
  /// The order of its result that makes a relation free, if there is one.
  std::optional<unsigned> deriveResult(const Relation &relation, unsigned use);
  /// Whether a transpose or a reshape moves nothing.
  bool isFree(const Relation &relation, unsigned use, unsigned result);
};

/// An order for each slot, by XLA's propagation of constraints. Whichever
/// reaches an array first wins; sizes are never weighed.
std::vector<unsigned> propagateLayouts(LayoutProblem &problem,
                                       bool callersFirst);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_LAYOUTPROBLEM_H
