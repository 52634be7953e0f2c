//===- MinCut.h - A minimum cut, by Dinic's algorithm -----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_MINCUT_H
#define MHLO_EXT_LIB_SOLVERS_MINCUT_H

#include "lib/Solvers/Lists.h"
#include "llvm/ADT/BitVector.h"

#include <cstdint>
#include <limits>

namespace mlir::mhlo_ext {

/// An edge costs its capacity if it leads from the source's side to the sink's.
class MinCut {
public:
  static constexpr unsigned kSource = 0, kSink = 1;
  /// No path from source to sink may consist of such edges alone.
  static constexpr int64_t kUncuttable = std::numeric_limits<int64_t>::max();

  unsigned addNode() { return numNodes++; }
  void addEdge(unsigned from, unsigned to, int64_t capacity);
  void reserveEdges(size_t count) { edges.reserve(2 * count); }
  /// Takes out all nodes and edges, but keeps their memory for the next cut.
  void clear();

  /// The cost of the cut; or if that takes more than `maxWork`, a lower bound.
  int64_t solve(uint64_t maxWork = std::numeric_limits<uint64_t>::max());
  /// Whether it found the cut, and so has sides.
  bool isSolved() const { return levels[kSource] == kNone; }

  /// The source's side of a minimum cut that has as many of `wanted` as any.
  llvm::BitVector getSourceSide(llvm::ArrayRef<unsigned> wanted) const;

  /// How many edges it has looked at.
  uint64_t getWork() const { return work; }

private:
  /// Edge i and edge i ^ 1 are each other's reverse.
  struct Edge {
    unsigned to;
    int64_t spare;
  };

  void listEdges();
  void widenSource();
  bool findLevels();
  int64_t pushBlockingFlow(uint64_t maxWork);

  unsigned numNodes = 2;
  int64_t fixedCost = 0;
  std::vector<Edge> edges;
  Lists leaving;
  /// The distance to the sink.
  std::vector<unsigned> levels;
  uint64_t work = 0;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_MINCUT_H
