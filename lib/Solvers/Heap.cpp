//===- Heap.cpp - The peak of memory under an order -----------------------===//

#include "lib/Solvers/Heap.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"

using namespace mlir::mhlo_ext;
using llvm::ArrayRef;

namespace {
/// The first and last tick at which a value is live.
struct Range {
  unsigned first, last;
};
} // namespace

/// The tick of each moment. A frame's end is the tick of whatever comes next.
static std::vector<unsigned> runClock(const HeapProblem &problem,
                                      ArrayRef<Order> orders,
                                      std::vector<unsigned> &moments) {
  struct Position {
    HeapProblem::Frame frame;
    unsigned step = 0, numFramesRun = 0;
  };
  std::vector<unsigned> ticks(problem.numMoments);
  moments.reserve(problem.numMoments);
  std::vector<Position> stack;
  auto tick = [&](unsigned moment) {
    ticks[moment] = moments.size();
    moments.push_back(moment);
  };
  auto enter = [&](unsigned frame) {
    stack.push_back({problem.frames[frame]});
    tick(problem.frames[frame].getStart());
  };
  enter(0);
  while (!stack.empty()) {
    Position &top = stack.back();
    const Order &order = orders[top.frame.body];
    if (top.step == order.size()) {
      ticks[top.frame.getEnd()] = moments.size();
      stack.pop_back();
      continue;
    }
    unsigned moment = top.frame.getMoment(order[top.step]);
    ArrayRef<unsigned> frames = problem.framesRun[moment];
    if (top.numFramesRun < frames.size()) {
      enter(frames[top.numFramesRun++]);
      continue;
    }
    tick(moment);
    top = {top.frame, top.step + 1};
  }
  return ticks;
}

static std::vector<Range> findRanges(const HeapProblem &problem,
                                     ArrayRef<unsigned> ticks) {
  std::vector<Range> ranges;
  ranges.reserve(problem.values.size());
  for (HeapProblem::Value value : problem.values)
    ranges.push_back({ticks[value.born], ticks[value.born]});
  std::vector<unsigned> lastDeep(ranges.size());
  for (HeapProblem::Touch touch : problem.touches) {
    unsigned &last =
        touch.isDeep ? lastDeep[touch.value] : ranges[touch.value].last;
    last = std::max(last, ticks[touch.moment]);
  }
  for (unsigned value : llvm::reverse(llvm::seq<unsigned>(ranges.size()))) {
    ranges[value].last = std::max(ranges[value].last, lastDeep[value]);
    for (unsigned element : problem.elements[value])
      lastDeep[element] = std::max(lastDeep[element], lastDeep[value]);
  }
  return ranges;
}

/// Each value of a buffer takes over from the one before. They overlap for one
/// tick, so an update in place gets no discount at its own.
static void chainBuffers(const Lists &buffers, std::vector<Range> &ranges) {
  for (unsigned buffer : llvm::seq(buffers.size())) {
    llvm::SmallVector<unsigned> values(buffers[buffer]);
    llvm::sort(values, [&](unsigned a, unsigned b) {
      return std::tie(ranges[a].first, ranges[a].last, a) <
             std::tie(ranges[b].first, ranges[b].last, b);
    });
    for (auto [earlier, later] : llvm::zip(values, llvm::drop_begin(values))) {
      ranges[later].last = std::max(ranges[later].last, ranges[earlier].last);
      ranges[earlier].last =
          std::min(ranges[earlier].last, ranges[later].first);
    }
  }
}

HeapProfile mlir::mhlo_ext::simulateHeap(const HeapProblem &problem,
                                         ArrayRef<Order> orders) {
  HeapProfile profile;
  profile.ticks = runClock(problem, orders, profile.moments);
  std::vector<Range> ranges = findRanges(problem, profile.ticks);
  chainBuffers(problem.buffers, ranges);

  llvm::BitVector reuses(ranges.size()), isReused(ranges.size());
  for (auto [value, operand] : problem.reuses) {
    if (reuses[value] || isReused[operand] ||
        ranges[operand].last != ranges[value].first)
      continue;
    reuses.set(value);
    isReused.set(operand);
  }

  // The entry's end, and the tick after it, only take away.
  profile.liveBytes.resize(profile.moments.size() + 2);
  profile.lives.reserve(ranges.size());
  for (auto [value, range] : llvm::enumerate(ranges)) {
    profile.lives.push_back(
        {range.first, range.last + !isReused[value], isReused[value]});
    profile.liveBytes[profile.lives.back().begin] +=
        problem.values[value].bytes;
    profile.liveBytes[profile.lives.back().end] -= problem.values[value].bytes;
  }
  profile.liveBytes.resize(profile.moments.size());
  std::partial_sum(profile.liveBytes.begin(), profile.liveBytes.end(),
                   profile.liveBytes.begin());
  profile.peakTick =
      llvm::max_element(profile.liveBytes) - profile.liveBytes.begin();
  return profile;
}

std::vector<unsigned>
mlir::mhlo_ext::findLiveAtPeak(const HeapProblem &problem,
                               const HeapProfile &profile) {
  std::vector<unsigned> live;
  for (auto [value, life] : llvm::enumerate(profile.lives))
    if (life.covers(profile.peakTick) && problem.values[value].bytes > 0)
      live.push_back(value);
  llvm::stable_sort(live, [&](unsigned a, unsigned b) {
    return problem.values[a].bytes > problem.values[b].bytes;
  });
  return live;
}
