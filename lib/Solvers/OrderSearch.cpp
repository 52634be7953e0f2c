//===- OrderSearch.cpp - A low peak, with a bound on the lowest -----------===//
//
// Takes the op at the peak. Among the sets of ops that may run before it, a
// minimum cut finds the one that leaves the fewest bytes live. That set moves
// in front, the op is pinned, and the next peak is treated between the pins.
// While nothing is pinned the cut covers every order, so it is a lower bound.
//
//===----------------------------------------------------------------------===//

#include "lib/Solvers/OrderSearch.h"

#include "lib/Solvers/Leases.h"
#include "lib/Solvers/MinCut.h"
#include "lib/Solvers/OrderWalk.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace mlir::mhlo_ext;
using llvm::ArrayRef;

/// Up to this many moments, a problem gets the same work, and so more passes.
constexpr unsigned kSmallProblem = 256;
/// How many steps of a cut count as one of a pass over the problem.
constexpr unsigned kCutSteps = 8;
/// A cut may take this many passes, whatever the effort.
constexpr uint64_t kLeastPassesOfCut = 100;

namespace {
class Search {
public:
  Search(const HeapProblem &problem, ArrayRef<Lists> predecessors)
      : problem(problem), predecessors(predecessors),
        moments(problem, predecessors), leases(problem, moments),
        nodes(problem.numMoments),
        ceilings(problem.numMoments, std::numeric_limits<int64_t>::max()) {
    // A read may tie two ops and hold a lease. Room that is not used is free.
    cut.reserveEdges(2 * problem.touches.size() + problem.values.size());
  }

  SearchResult run(ArrayRef<std::vector<Order>> starts, uint64_t effort);

private:
  /// The ops of one body that may move across its op `pivot`, by their steps.
  struct Window {
    HeapProblem::Frame frame;
    unsigned pivot, first, last;
  };

  Window openWindow(unsigned moment, std::vector<unsigned> &alreadyBefore);
  void placeCallees(ArrayRef<unsigned> path);
  int64_t priceLeases(unsigned pivot);
  int64_t relieve(unsigned pivot, unsigned earlier = kNone);
  void unpin();
  void noteBound(int64_t bound, unsigned bottleneck);
  unsigned measure();
  void startAt(unsigned pivot);
  unsigned descend(unsigned pivot, uint64_t limit);
  void raiseBound(uint64_t limit);
  void raiseBoundByPairs(uint64_t limit);
  bool isFinished(uint64_t limit) const {
    return work >= limit || best.peak <= best.lowerBound;
  }

  const HeapProblem &problem;
  ArrayRef<Lists> predecessors;
  Moments moments;
  Leases leases;

  std::vector<Order> orders;
  /// By body and op.
  std::vector<std::vector<bool>> pinned;
  MinCut cut;
  /// By moment: its node in the present cut.
  std::vector<unsigned> nodes;
  /// By moment: the fewest bytes seen there, which no bound from it exceeds.
  std::vector<int64_t> ceilings;
  int64_t measuredPeak = 0;
  SearchResult best;
  uint64_t work = 0, maxCutWork = 0;
};
} // namespace

/// Gives a node to each moment of the frame that holds the op at `moment`.
Search::Window Search::openWindow(unsigned moment,
                                  std::vector<unsigned> &alreadyBefore) {
  HeapProblem::Frame frame = problem.frames[moments.getFrame(moment)];
  const Order &order = orders[frame.body];
  const Lists &inputs = predecessors[frame.body];
  unsigned pivot = llvm::find(order, moments.getOp(moment)) - order.begin();
  Window window{frame, pivot, pivot, pivot};
  auto isPinned = [&](unsigned step) {
    return pinned[frame.body][order[step]];
  };
  while (!isPinned(pivot) && window.first > 0 && !isPinned(window.first - 1))
    --window.first;
  while (!isPinned(pivot) && window.last + 1 < order.size() &&
         !isPinned(window.last + 1))
    ++window.last;

  auto nodeOf = [&](unsigned op) -> unsigned & {
    return nodes[frame.getMoment(op)];
  };
  nodes[frame.getStart()] = MinCut::kSource;
  nodes[frame.getEnd()] = MinCut::kSink;
  for (auto [step, op] : llvm::enumerate(order))
    nodeOf(op) = step < window.first  ? MinCut::kSource
                 : step > window.last ? MinCut::kSink
                                      : kNone;
  // Its ancestors must come before it, and its descendants after.
  for (unsigned step = pivot + 1; step-- > window.first;)
    if (step == pivot || nodeOf(order[step]) == MinCut::kSource)
      for (unsigned input : inputs[order[step]])
        nodeOf(input) = MinCut::kSource;
  nodeOf(order[pivot]) = MinCut::kSink;
  for (unsigned step = window.first; step <= window.last; ++step) {
    unsigned op = order[step];
    if (nodeOf(op) != kNone)
      continue;
    if (llvm::any_of(inputs[op], [&](unsigned input) {
          return nodeOf(input) == MinCut::kSink;
        })) {
      nodeOf(op) = MinCut::kSink;
      continue;
    }
    nodeOf(op) = cut.addNode();
    for (unsigned input : inputs[op])
      cut.addEdge(nodeOf(op), nodeOf(input), MinCut::kUncuttable);
    if (step < pivot)
      alreadyBefore.push_back(nodeOf(op));
  }
  return window;
}

/// A frame that does not hold the pivot goes wherever its caller goes. `path`
/// is the pivot, then the op that runs its frame, and so on.
void Search::placeCallees(ArrayRef<unsigned> path) {
  // For each op on the path, the frame below it that is on the path too.
  llvm::DenseMap<unsigned, unsigned> below = {{path.front(), kNone}};
  for (auto [inner, outer] : llvm::zip(path, path.drop_front()))
    below[outer] = moments.getFrame(inner);
  for (unsigned index : llvm::seq<unsigned>(1, problem.frames.size())) {
    unsigned caller = moments.getCaller(index), node = nodes[caller];
    if (auto found = below.find(caller); found != below.end()) {
      if (index == found->second)
        continue;
      node = index < found->second ? MinCut::kSource : MinCut::kSink;
    }
    HeapProblem::Frame frame = problem.frames[index];
    std::fill(nodes.begin() + frame.getStart(),
              nodes.begin() + frame.getMoment(orders[frame.body].size()), node);
  }
}

/// Returns the bytes at the pivot that no order changes.
int64_t Search::priceLeases(unsigned pivot) {
  int64_t fixed = leases.handovers[pivot];
  // With one operand to reuse, it costs nothing more if it ends at the pivot.
  // With several, a cut cannot price the choice, so the best is assumed.
  auto reusable =
      llvm::filter_to_vector(leases.reusable[pivot], [&](unsigned lease) {
        return llvm::none_of(leases.uses[lease], [&](unsigned use) {
          return use != pivot && nodes[use] == MinCut::kSink;
        });
      });
  if (reusable.size() > 1)
    fixed -= leases.reuseLimits[pivot];

  llvm::SmallVector<unsigned> open;
  for (auto [lease, start] : llvm::enumerate(leases.starts)) {
    unsigned from = start == pivot ? MinCut::kSource : nodes[start];
    if (from == MinCut::kSink)
      continue;
    bool isReused = reusable.size() == 1 && reusable.front() == lease;
    bool isNeeded = start == pivot;
    open.clear();
    for (unsigned use : leases.uses[lease]) {
      if (nodes[use] == MinCut::kSink)
        isNeeded |= !(isReused && use == pivot);
      else if (nodes[use] != MinCut::kSource && nodes[use] != from)
        open.push_back(nodes[use]);
    }
    if (isNeeded || open.size() == 1) {
      cut.addEdge(from, isNeeded ? MinCut::kSink : open.front(),
                  leases.bytes[lease]);
    } else if (!open.empty()) {
      unsigned allUses = cut.addNode();
      cut.addEdge(from, allUses, leases.bytes[lease]);
      for (unsigned node : open)
        cut.addEdge(allUses, node, MinCut::kUncuttable);
    }
  }
  return fixed;
}

/// Leaves the fewest bytes live at `pivot` that the pins allow, returns that
/// number, and pins the pivot and the ops that run it. Any moment `earlier`
/// must come before the pivot; if it cannot, the number is infinite.
int64_t Search::relieve(unsigned pivot, unsigned earlier) {
  std::vector<unsigned> path = {pivot}, alreadyBefore;
  while (moments.getFrame(path.back()) != 0)
    path.push_back(moments.getCaller(moments.getFrame(path.back())));
  cut.clear();
  std::vector<Window> windows;
  for (unsigned moment : path) {
    if (moments.getOp(moment) != kNone) {
      windows.push_back(openWindow(moment, alreadyBefore));
      continue;
    }
    HeapProblem::Frame frame = problem.frames[moments.getFrame(moment)];
    std::fill(nodes.begin() + frame.getStart(),
              nodes.begin() + frame.getMoment(orders[frame.body].size()),
              moment == frame.getStart() ? MinCut::kSink : MinCut::kSource);
    nodes[moment] = MinCut::kSink;
  }
  placeCallees(path);
  if (earlier != kNone && nodes[earlier] == MinCut::kSink)
    return std::numeric_limits<int64_t>::max();
  if (earlier != kNone)
    cut.addEdge(MinCut::kSource, nodes[earlier], MinCut::kUncuttable);
  int64_t bytes = priceLeases(pivot);
  bytes += cut.solve(maxCutWork);
  work += problem.numMoments + cut.getWork() / kCutSteps;
  // On a very deep program a cut is quadratic. Its flow is a bound all the
  // same.
  if (!cut.isSolved())
    return bytes;

  llvm::BitVector before = cut.getSourceSide(alreadyBefore);
  for (const Window &window : windows) {
    Order &order = orders[window.frame.body];
    unsigned op = order[window.pivot];
    auto last = order.begin() + window.last + 1;
    auto rest = std::stable_partition(
        order.begin() + window.first, last, [&](unsigned other) {
          return before[nodes[window.frame.getMoment(other)]];
        });
    auto place = std::find(rest, last, op);
    std::rotate(rest, place, place + 1);
    pinned[window.frame.body][op] = true;
  }
  return bytes;
}

/// Keeps the present orders if they are the best yet; returns their peak's
/// moment.
unsigned Search::measure() {
  HeapProfile profile = simulateHeap(problem, orders);
  work += problem.numMoments;
  for (auto [moment, bytes] :
       llvm::zip_equal(profile.moments, profile.liveBytes))
    ceilings[moment] = std::min(ceilings[moment], bytes);
  measuredPeak = profile.getPeak();
  if (measuredPeak < best.peak) {
    best.peak = measuredPeak;
    best.orders = orders;
  }
  return profile.getPeakMoment();
}

void Search::unpin() {
  pinned.clear();
  for (const Order &order : orders)
    pinned.emplace_back(order.size());
}

void Search::noteBound(int64_t bound, unsigned bottleneck) {
  if (bound <= best.lowerBound)
    return;
  best.lowerBound = bound;
  best.bottleneck = bottleneck;
}

/// Relieves `pivot` with nothing else pinned, which bounds every order.
void Search::startAt(unsigned pivot) {
  unpin();
  int64_t bound = relieve(pivot);
  ceilings[pivot] = std::min(ceilings[pivot], bound);
  noteBound(bound, pivot);
}

/// Returns the peak that it cannot relieve.
unsigned Search::descend(unsigned pivot, uint64_t limit) {
  startAt(pivot);
  llvm::DenseSet<unsigned> relieved = {pivot};
  while (relieved.insert(pivot = measure()).second && !isFinished(limit))
    relieve(pivot);
  return pivot;
}

/// Cuts at whichever moment may still give a higher bound, until none may.
void Search::raiseBound(uint64_t limit) {
  do {
    auto highest = llvm::max_element(ceilings);
    if (*highest <= best.lowerBound)
      return;
    orders = best.orders;
    startAt(highest - ceilings.begin());
    measure();
  } while (!isFinished(limit));
}

/// Relieving the best order's peak may only move it to another op. One of the
/// two must come second, so the cheaper way to have that is a bound too.
void Search::raiseBoundByPairs(uint64_t limit) {
  orders = best.orders;
  unsigned peak = measure();
  startAt(peak);
  llvm::DenseSet<unsigned> tried = {peak};
  for (unsigned other = measure();
       !isFinished(limit) && tried.insert(other).second; other = measure()) {
    unpin();
    int64_t ifPeakIsSecond = relieve(peak, other);
    measure();
    unpin();
    noteBound(std::min(ifPeakIsSecond, relieve(other, peak)), peak);
  }
}

SearchResult Search::run(ArrayRef<std::vector<Order>> starts, uint64_t effort) {
  uint64_t budget = effort * std::max(problem.numMoments, kSmallProblem);
  maxCutWork = kCutSteps * std::max(effort, kLeastPassesOfCut) *
               std::max(problem.numMoments, kSmallProblem);
  best.peak = std::numeric_limits<int64_t>::max();
  llvm::SmallVector<std::pair<int64_t, const std::vector<Order> *>> ranked;
  for (const std::vector<Order> &start : starts) {
    orders = start;
    measure();
    ranked.emplace_back(measuredPeak, &start);
  }
  llvm::stable_sort(ranked, llvm::less_first());
  // The end of a frame has no tick of its own.
  llvm::replace(ceilings, std::numeric_limits<int64_t>::max(), int64_t(0));
  work = 0;
  if (effort > 0) {
    orders = best.orders;
    descend(measure(), budget / 3);
  }
  raiseBound(work + budget / 3);
  if (!isFinished(budget))
    raiseBoundByPairs(work + budget / 6);

  // An order that meets the bound must relieve the bottleneck fully.
  for (auto [rank, start] : llvm::enumerate(ranked)) {
    orders = rank == 0 ? best.orders : *start.second;
    llvm::DenseSet<unsigned> tried;
    for (unsigned pivot = best.bottleneck;
         !isFinished(budget) && tried.insert(pivot).second;)
      pivot = descend(pivot, budget);
  }
  if (problem.numMoments <= kSmallProblem && work < budget)
    walkOrders(problem, predecessors, (budget - work) / problem.numMoments,
               best);
  return std::move(best);
}

SearchResult mlir::mhlo_ext::searchOrders(const HeapProblem &problem,
                                          ArrayRef<Lists> predecessors,
                                          ArrayRef<std::vector<Order>> starts,
                                          uint64_t effort) {
  return Search(problem, predecessors).run(starts, effort);
}
