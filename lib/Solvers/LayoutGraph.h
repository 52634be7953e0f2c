//===- LayoutGraph.h - A layout problem, as variables and costs -*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_LAYOUTGRAPH_H
#define MHLO_EXT_LIB_SOLVERS_LAYOUTGRAPH_H

#include "lib/Solvers/LayoutProblem.h"

namespace mlir::mhlo_ext {

/// Slots that must be alike are one variable. A labelling gives each variable
/// an order.
class LayoutGraph {
public:
  using Labels = std::vector<unsigned>;

  /// With `sharesAll`, one copy serves the uses in all places.
  LayoutGraph(LayoutProblem &problem, bool sharesAll);

  struct Variable {
    unsigned rank = 0;
    /// The dimensions that have size 1 in all its slots.
    DimensionSet ones = ~DimensionSet(0);
    unsigned pin = kNone;
    bool isChosen = false;
    /// Sets of dimensions that must stay in row-major order among themselves.
    llvm::SmallVector<DimensionSet, 0> ordered;
  };
  /// A use's order is its variable's, or what a broadcast makes of that.
  struct Read {
    unsigned variable, broadcast;

    bool operator<(const Read &other) const {
      return std::tie(variable, broadcast) <
             std::tie(other.variable, other.broadcast);
    }
    bool operator==(const Read &other) const {
      return variable == other.variable && broadcast == other.broadcast;
    }
  };
  /// The uses of an array that can share their copies.
  struct Fan {
    unsigned array;
    double runs;
    llvm::SmallVector<Read, 2> reads;
  };

  LayoutProblem &problem;
  std::vector<Variable> variables;
  std::vector<Fan> fans;

  /// Of rank 0 for kNone, which stands for an array that has only one order.
  unsigned getVariable(unsigned slot) const {
    return slot == kNone ? 0 : variableOfSlot[slot];
  }
  bool allows(unsigned variable, unsigned order) const;

  unsigned getOrder(Read read, unsigned label);
  /// One order for all those that differ only in where `ones` stand.
  unsigned getPhysical(unsigned order, DimensionSet ones);
  /// What it takes to have `array` in the order `wanted` too.
  int64_t getCopyBytes(unsigned array, unsigned own, unsigned wanted);
  /// Of all the copies that `wanted` needs; equal orders share one.
  int64_t getCopyBytes(unsigned array, unsigned own,
                       llvm::ArrayRef<unsigned> wanted);
  int64_t getCopyBytes(const Fan &fan, const Labels &labels);
  /// By the move's number.
  int64_t getMoveBytes(unsigned move, unsigned use, unsigned result);
  /// The order of the move's use, or of its result, that makes it free.
  std::optional<unsigned> derive(unsigned move, unsigned order, bool isOfUse);

  struct Cost {
    /// Each move once; and each by its runs, with the prices of the choices.
    double moved = 0, weighted = 0;
  };
  Cost getCost(const Labels &labels);

  Labels toLabels(llvm::ArrayRef<unsigned> orders) const;
  std::vector<unsigned> toOrders(const Labels &labels);

private:
  struct Derived {
    unsigned from, to;
  };

  std::optional<unsigned> deriveAnew(unsigned move, unsigned order,
                                     bool isOfUse);
  void addVariables();
  void addFans(bool sharesAll);

  std::vector<unsigned> variableOfSlot;
  llvm::DenseMap<std::pair<unsigned, DimensionSet>, unsigned> physical;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> restricted;
  /// By twice the move, plus one for its use; sorted by the other side's order.
  std::vector<llvm::SmallVector<Derived, 2>> derived;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_LAYOUTGRAPH_H
