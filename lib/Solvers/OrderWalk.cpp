//===- OrderWalk.cpp - Moves one op at a time -----------------------------===//

#include "lib/Solvers/OrderWalk.h"

#include <random>

using namespace mlir::mhlo_ext;

/// Moves the op at `step` to any place that its dependencies allow.
static void moveOp(Order &order, size_t step, const Lists &predecessors,
                   uint64_t choice) {
  unsigned op = order[step];
  order.erase(order.begin() + step);
  size_t first = step, last = step;
  while (first > 0 && !llvm::binary_search(predecessors[op], order[first - 1]))
    --first;
  while (last < order.size() &&
         !llvm::binary_search(predecessors[order[last]], op))
    ++last;
  order.insert(order.begin() + first + choice % (last - first + 1), op);
}

void mlir::mhlo_ext::walkOrders(const HeapProblem &problem,
                                llvm::ArrayRef<Lists> predecessors,
                                uint64_t steps, SearchResult &best) {
  // One move in this many is taken even if it raises the peak.
  constexpr uint64_t kUphillOdds = 8;
  std::mt19937
      random; // NOLINT(bugprone-random-generator-seed): output is deterministic
  std::vector<Order> orders = best.orders;
  int64_t peak = best.peak;
  for (; steps > 0 && best.peak > best.lowerBound; --steps) {
    size_t body = random() % orders.size();
    Order before = orders[body];
    if (before.size() < 2)
      continue;
    size_t step = random() % before.size();
    moveOp(orders[body], step, predecessors[body], random());
    if (orders[body] == before)
      continue;
    int64_t moved = simulateHeap(problem, orders).getPeak();
    if (moved > peak && random() % kUphillOdds) {
      orders[body] = std::move(before);
      continue;
    }
    peak = moved;
    if (peak < best.peak) {
      best.peak = peak;
      best.orders = orders;
    }
  }
}
