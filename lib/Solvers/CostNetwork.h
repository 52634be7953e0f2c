//===- CostNetwork.h - Labels that minimize a sum of local costs ----------===//
//
// Variables are eliminated one at a time, the one with the smallest table
// first. That is exact while the tables stay small, as they do for graphs that
// are nearly trees or ladders.
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_LIB_SOLVERS_COSTNETWORK_H
#define MHLO_EXT_LIB_SOLVERS_COSTNETWORK_H

#include "lib/Solvers/Lists.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <vector>

namespace mlir::mhlo_ext {

class CostNetwork {
public:
  static constexpr unsigned kMaxLabels = 256;

  void reserve(size_t numVariables, size_t numFactors);
  unsigned addVariable(unsigned numLabels);
  /// `cost` gets a label for each of the `given` variables, which may repeat.
  /// It may be infinite, but not where all the labels are 0.
  void addFactor(llvm::ArrayRef<unsigned> given,
                 llvm::function_ref<double(llvm::ArrayRef<unsigned>)> cost);

  /// No worse than all labels 0, which win ties. Where a table would have more
  /// than `maxTable` entries, a variable keeps that label.
  std::vector<unsigned> minimize(uint64_t maxTable) &&;
  /// No labels cost less. Where a table would be too large, its parts are
  /// minimized apart.
  double findLowerBound(uint64_t maxTable) &&;

private:
  using Scope = llvm::SmallVector<unsigned, 4>;
  struct Factor {
    /// Sorted. The first varies fastest in the table.
    llvm::SmallVector<unsigned, 2> scope;
    /// Empty once it has been used up.
    std::vector<double> table;
  };
  struct Variable {
    /// What each label costs by itself.
    llvm::SmallVector<double, 2> own;
    /// Some may be used up.
    llvm::SmallVector<unsigned, 4> factors;
    /// Its table's size, as last queued.
    uint64_t size = 0;
    unsigned numFactors = 0;
    bool isGone = false;
  };
  /// The eliminated variables in turn, each with a scope and with its best
  /// label for each way to label that.
  struct Decisions {
    std::vector<unsigned> variables;
    Lists scopes;
    std::vector<uint8_t> labels;
  };

  void insert(Factor factor);
  llvm::ArrayRef<unsigned> getFactors(unsigned variable);
  Scope getScope(llvm::ArrayRef<unsigned> ofFactors) const;
  uint64_t getSize(llvm::ArrayRef<unsigned> scope) const;
  void eliminate(unsigned variable, llvm::ArrayRef<unsigned> fromFactors,
                 llvm::ArrayRef<double> own, Decisions *record = nullptr);
  void fix(unsigned variable);
  void split(unsigned variable, uint64_t maxTable);
  void eliminateAll(uint64_t maxTable, bool isBound);

  /// By the caller's number. All that have one label share the first variable.
  std::vector<unsigned> numbers;
  std::vector<Variable> variables = {{{0.0}, {}}};
  std::vector<Factor> factors;
  Decisions decisions;
  double constant = 0;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_COSTNETWORK_H
