//===- LayoutSearch.cpp - The layouts that move the fewest bytes ----------===//
//
// Each round finds a few candidate orders for each variable, and then the best
// of all the ways to combine them.
//
//===----------------------------------------------------------------------===//

#include "lib/Solvers/LayoutSearch.h"

#include "lib/Solvers/LayoutNetwork.h"
#include "llvm/ADT/Sequence.h"

using namespace mlir::mhlo_ext;
using llvm::ArrayRef;
using Cost = LayoutGraph::Cost;
using Labels = LayoutGraph::Labels;

/// With so few open variables, every order is a candidate.
constexpr size_t kSmallProblem = 48;
constexpr unsigned kMaxRounds = 4;

static size_t countOpen(const LayoutGraph &graph) {
  return llvm::count_if(graph.variables, [](const auto &variable) {
    return variable.pin == kNone;
  });
}

/// Few variables can afford large tables.
static uint64_t getMaxTable(const LayoutGraph &graph) {
  constexpr uint64_t kAllTables = 1 << 23, kLeast = 1 << 10, kMost = 1 << 20;
  return std::clamp<uint64_t>(kAllTables / (countOpen(graph) + 1), kLeast,
                              kMost);
}

static Candidates findCandidates(LayoutGraph &graph, const Labels &labels) {
  Candidates candidates = spreadCandidates(graph, labels);
  if (countOpen(graph) <= kSmallProblem)
    completeCandidates(graph, candidates);
  return candidates;
}

static double weigh(Cost cost, LayoutWeights weights) {
  return weights.once * cost.moved + weights.byRuns * cost.weighted;
}

static Labels improve(LayoutGraph &graph, Labels labels,
                      LayoutWeights weights) {
  double cost = weigh(graph.getCost(labels), weights);
  for (unsigned round = 0; round < kMaxRounds && cost > 0; ++round) {
    Candidates candidates = findCandidates(graph, labels);
    std::vector<unsigned> places =
        buildLayoutNetwork(graph, candidates, weights)
            .minimize(getMaxTable(graph));
    Labels found;
    for (auto [orders, place] : llvm::zip(candidates, places))
      found.push_back(orders[place]);
    double lowered = weigh(graph.getCost(found), weights);
    if (lowered >= cost)
      break;
    labels = std::move(found);
    bool gainedMuch = lowered < 0.99 * cost;
    cost = lowered;
    if (!gainedMuch)
      break;
  }
  return labels;
}

/// A copy that only makes one transpose or reshape free moves as much as that
/// would, and takes an op more.
static void dropIdleCopies(LayoutGraph &graph, std::vector<unsigned> &orders) {
  const LayoutProblem &problem = graph.problem;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> numUses;
  auto getCopy = [&](unsigned use) {
    const LayoutProblem::Slot &slot = problem.slots[use];
    return std::pair(slot.array,
                     graph.getPhysical(orders[use], findOnes(slot.shape)));
  };
  for (auto [index, slot] : llvm::enumerate(problem.slots))
    if (slot.isUse() && orders[index] != orders[slot.array])
      ++numUses[getCopy(index)];
  for (auto [index, move] : llvm::enumerate(problem.moves)) {
    unsigned use = move.getUse(), result = move.relation.result;
    if (use == kNone || problem.slots[use].pin != kNone)
      continue;
    const LayoutProblem::Slot &slot = problem.slots[use];
    unsigned own = orders[slot.array];
    if (orders[use] == own)
      continue;
    auto getMoved = [&, index = index](unsigned order) {
      return graph.getMoveBytes(index, order,
                                result == kNone ? graph.variables.front().pin
                                                : orders[result]);
    };
    int64_t saved = numUses.lookup(getCopy(use)) == 1 &&
                            problem.runs[slot.place] >= problem.runs[move.place]
                        ? graph.getCopyBytes(slot.array, own, orders[use])
                        : 0;
    if (getMoved(own) - getMoved(orders[use]) <= saved) {
      --numUses[getCopy(use)];
      orders[use] = own;
    }
  }
}

std::vector<unsigned> mlir::mhlo_ext::searchLayouts(LayoutProblem &problem,
                                                    ArrayRef<unsigned> start) {
  LayoutGraph graph(problem, /*sharesAll=*/false);
  Labels best = graph.toLabels(start);
  const double maxMoved = graph.getCost(best).moved;

  // Where little is pinned, row-major throughout may be the better start.
  Labels plain;
  for (const LayoutGraph::Variable &variable : graph.variables)
    plain.push_back(variable.pin == kNone
                        ? problem.orders.getRowMajor(variable.rank)
                        : variable.pin);
  if (Cost cost = graph.getCost(plain);
      cost.moved <= maxMoved && cost.weighted < graph.getCost(best).weighted)
    best = std::move(plain);

  // Moving less in a loop may move more in all. Then each move must count once
  // more and more, until the total is within its limit. The first weight only
  // breaks ties.
  bool runsMatter = !problem.choices.empty() ||
                    llvm::any_of(problem.runs, [](double n) { return n != 1; });
  for (double once : {0x1p-10, 1.0, 16.0, 256.0, 0x1p20}) {
    Labels found = improve(graph, best, {runsMatter ? once : 0, 1});
    Cost cost = graph.getCost(found);
    if (cost.moved > maxMoved)
      continue;
    if (cost.weighted <= graph.getCost(best).weighted)
      best = std::move(found);
    break;
  }
  std::vector<unsigned> orders = graph.toOrders(best);
  dropIdleCopies(graph, orders);
  return orders;
}

int64_t mlir::mhlo_ext::boundMovedBytes(LayoutProblem &problem,
                                        ArrayRef<unsigned> orders) {
  LayoutGraph graph(problem, /*sharesAll=*/true);
  double bound = buildRelaxedLayoutNetwork(
                     graph, findCandidates(graph, graph.toLabels(orders)))
                     .findLowerBound(4 * getMaxTable(graph));
  return static_cast<int64_t>(std::min(bound, 0x1p62));
}
