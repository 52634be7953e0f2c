//===- LateReads.cpp - Reads of what an update has overwritten ------------===//

#include "lib/Solvers/LateReads.h"

#include <array>
#include <deque>
#include <map>
#include <set>

using namespace mlir::mhlo_ext;
using llvm::ArrayRef;
using Edges = std::vector<std::pair<unsigned, unsigned>>;

static std::vector<LateRead> find(const HeapProblem &problem,
                                  const Moments &moments,
                                  ArrayRef<Moments::Uses> uses,
                                  const HeapProfile &profile) {
  // The entry's end comes after every tick.
  std::vector<unsigned> ticks(problem.numMoments, kNone);
  for (auto [tick, moment] : llvm::enumerate(profile.moments))
    ticks[moment] = tick;
  std::vector<LateRead> reads;
  std::pair previous(kNone, kNone);
  for (auto [value, next] : problem.overwrites) {
    unsigned born = problem.values[next].born;
    if (problem.values[value].bytes == 0)
      continue;
    // One op writes over it twice, as a loop does that has it in two slots.
    if (std::exchange(previous, {value, born}) == std::pair(value, born)) {
      unsigned op = moments.getOp(born) == kNone
                        ? moments.getCaller(moments.getFrame(born))
                        : born;
      if (op != kNone)
        reads.push_back({value, op, op});
      continue;
    }
    for (unsigned use : uses[value]) {
      if (ticks[use] <= ticks[born])
        continue;
      // Within one loop or branch, the hand-over is that op's own affair.
      Moments::Meeting met = moments.meet(born, use);
      if (met.areApart() && moments.getOp(met.a) != kNone)
        reads.push_back({value, met.a, met.b});
    }
  }
  return reads;
}

std::vector<LateRead> mlir::mhlo_ext::findLateReads(const HeapProblem &problem,
                                                    const Moments &moments,
                                                    ArrayRef<Order> orders) {
  return find(problem, moments, moments.collectUses(),
              simulateHeap(problem, orders));
}

/// `order`, with each op put off until its `wishes` have run too. A wish that
/// closes a cycle is dropped.
static Order putOff(const Order &order, const Lists &predecessors,
                    const Lists &wishes) {
  std::vector<unsigned> steps(order.size()), needs(order.size()),
      wants(order.size());
  // The steps of the ops that may run, and of those that would rather wait.
  std::set<unsigned> ready, waiting;
  auto update = [&](unsigned op) {
    if (needs[op] > 0)
      return;
    waiting.erase(steps[op]);
    (wants[op] ? waiting : ready).insert(steps[op]);
  };
  for (auto [step, op] : llvm::enumerate(order)) {
    steps[op] = step;
    needs[op] = predecessors[op].size();
    wants[op] = wishes[op].size();
    update(op);
  }
  Lists successors = predecessors.invert(order.size()),
        wishers = wishes.invert(order.size());
  Order result;
  while (result.size() < order.size()) {
    std::set<unsigned> &from = ready.empty() ? waiting : ready;
    unsigned op = order[from.extract(from.begin()).value()];
    result.push_back(op);
    needs[op] = kNone;
    for (unsigned next : successors[op]) {
      --needs[next];
      update(next);
    }
    for (unsigned next : wishers[op]) {
      --wants[next];
      update(next);
    }
  }
  return result;
}

/// `order` with each writer after its reader: by putting the writer off, or
/// else by bringing the reader forward.
static Order separate(Order order, const Lists &predecessors,
                      const Edges &writersAndReaders, bool putsOff) {
  Lists wishes(order.size(), writersAndReaders);
  if (putsOff)
    return putOff(order, predecessors, wishes);
  std::reverse(order.begin(), order.end());
  order = putOff(order, predecessors.invert(order.size()),
                 wishes.invert(order.size()));
  std::reverse(order.begin(), order.end());
  return order;
}

void mlir::mhlo_ext::avoidLateReads(const HeapProblem &problem,
                                    ArrayRef<Lists> predecessors,
                                    std::vector<Order> &orders,
                                    uint64_t effort) {
  if (problem.overwrites.empty())
    return;
  // Up to this size, a problem gets the same work, and so more tries.
  constexpr uint64_t kSmallProblem = 16384;
  uint64_t tries =
      effort * std::max<uint64_t>(kSmallProblem / problem.numMoments, 1) / 4;
  Moments moments(problem, predecessors);
  std::vector<Moments::Uses> uses = moments.collectUses();
  HeapProfile profile = simulateHeap(problem, orders);
  std::vector<LateRead> reads = find(problem, moments, uses, profile);
  size_t numLate = reads.size();
  // Of a value that two ops overwrite, one needs a copy in any order.
  auto isOverwrittenTwice = [&](unsigned value) {
    auto first = llvm::lower_bound(problem.overwrites, std::pair(value, 0U));
    return std::next(first) != problem.overwrites.end() &&
           std::next(first)->first == value &&
           moments
               .meet(problem.values[first->second].born,
                     problem.values[std::next(first)->second].born)
               .areApart();
  };
  llvm::erase_if(reads, [&](LateRead read) {
    return isOverwrittenTwice(read.value) || read.writer == read.reader ||
           moments.getOp(read.reader) == kNone ||
           moments.isNeverAfter(read.writer, read.reader);
  });

  // All at once, and where that fails, each half in turn.
  std::map<unsigned, Edges> granted;
  std::deque<ArrayRef<LateRead>> batches = {reads};
  for (; !batches.empty() && !batches.front().empty() && tries > 1;
       batches.pop_front()) {
    ArrayRef<LateRead> batch = batches.front();
    std::map<unsigned, Edges> wished;
    for (LateRead read : batch) {
      unsigned body = problem.frames[moments.getFrame(read.writer)].body;
      wished.try_emplace(body, granted[body])
          .first->second.emplace_back(moments.getOp(read.writer),
                                      moments.getOp(read.reader));
    }
    bool isGranted = llvm::any_of(std::array{true, false}, [&](bool putsOff) {
      --tries;
      std::vector<Order> tried = orders;
      for (const auto &[body, edges] : wished)
        tried[body] =
            separate(orders[body], predecessors[body], edges, putsOff);
      HeapProfile after = simulateHeap(problem, tried);
      size_t stillLate = find(problem, moments, uses, after).size();
      if (after.getPeak() > profile.getPeak() || stillLate >= numLate)
        return false;
      orders = std::move(tried);
      numLate = stillLate;
      return true;
    });
    if (isGranted) {
      for (auto &[body, edges] : wished)
        granted[body] = std::move(edges);
    } else if (batch.size() > 1) {
      batches.push_back(batch.take_front(batch.size() / 2));
      batches.push_back(batch.drop_front(batch.size() / 2));
    }
  }
}
