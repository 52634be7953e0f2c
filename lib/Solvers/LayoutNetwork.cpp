//===- LayoutNetwork.cpp - The cost of each choice of candidates ----------===//

#include "lib/Solvers/LayoutNetwork.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

#include <limits>

using namespace mlir::mhlo_ext;
using llvm::ArrayRef;
using llvm::SmallVector;
using Fan = LayoutGraph::Fan;
using Read = LayoutGraph::Read;

/// Any order that is none of the variable's candidates. Sets reserve the two
/// numbers above it.
constexpr unsigned kOther = kNone - 2;
constexpr double kForbidden = std::numeric_limits<double>::infinity();
/// A fan with more ways to be labelled gets a variable for its set of copies.
constexpr size_t kMaxFanTable = 256, kMaxCopySets = 64;

namespace {
class NetworkBuilder {
public:
  NetworkBuilder(LayoutGraph &graph, const Candidates &candidates,
                 LayoutWeights weights, bool isRelaxed)
      : graph(graph), candidates(candidates), weights(weights),
        isRelaxed(isRelaxed) {}

  CostNetwork build();

private:
  size_t countLabels(unsigned variable) const {
    return candidates[variable].size() +
           (isRelaxed && !hasAllOrders(graph, candidates, variable));
  }
  unsigned getLabel(unsigned variable, unsigned place) const {
    return place < candidates[variable].size() ? candidates[variable][place]
                                               : kOther;
  }
  bool mayBeOther(unsigned variable, unsigned order, DimensionSet ones);
  unsigned getWanted(const Fan &fan, Read read, unsigned place);
  double getCopyBytes(const Fan &fan, unsigned place,
                      ArrayRef<unsigned> wanted);
  void addFan(const Fan &fan);
  void addWideFan(const Fan &fan);
  double getMoveBytes(unsigned index, unsigned use, unsigned result);
  void addChoice(const LayoutProblem::Choice &choice);

  LayoutGraph &graph;
  const Candidates &candidates;
  LayoutWeights weights;
  bool isRelaxed;
  CostNetwork network;
};
} // namespace

/// Whether an order that is no candidate may be physically like `order`.
bool NetworkBuilder::mayBeOther(unsigned variable, unsigned order,
                                DimensionSet ones) {
  return graph.variables[variable].ones != ones ||
         llvm::none_of(candidates[variable], [&](unsigned candidate) {
           return graph.getPhysical(candidate, ones) ==
                  graph.getPhysical(order, ones);
         });
}

/// The physical order that the read wants. kOther stands for any that will do.
unsigned NetworkBuilder::getWanted(const Fan &fan, Read read, unsigned place) {
  unsigned label = getLabel(read.variable, place);
  if (label == kOther)
    return kOther;
  return graph.getPhysical(graph.getOrder(read, label),
                           findOnes(graph.problem.slots[fan.array].shape));
}

/// For the array's candidate number `place`.
double NetworkBuilder::getCopyBytes(const Fan &fan, unsigned place,
                                    ArrayRef<unsigned> wanted) {
  unsigned variable = graph.getVariable(fan.array);
  unsigned own = getLabel(variable, place);
  if (!isRelaxed)
    return static_cast<double>(graph.getCopyBytes(fan.array, own, wanted));
  const LayoutProblem::Slot &array = graph.problem.slots[fan.array];
  DimensionSet ones = findOnes(array.shape);
  llvm::SmallSetVector<unsigned, 8> orders(llvm::from_range, wanted);
  bool wantsOther = orders.remove(kOther);
  size_t numCopies = orders.size();
  if (own == kOther)
    return static_cast<double>(array.bytes) *
           static_cast<double>(numCopies -
                               llvm::any_of(orders, [&](unsigned order) {
                                 return mayBeOther(variable, order, ones);
                               }));
  numCopies -= orders.contains(graph.getPhysical(own, ones));
  // What is no read's candidate needs a copy, but may share another's.
  if (wantsOther && numCopies == 0)
    numCopies = llvm::none_of(fan.reads, [&](Read read) {
      return !hasAllOrders(graph, candidates, read.variable) &&
             (read.broadcast != kNone || mayBeOther(read.variable, own, ones));
    });
  return static_cast<double>(array.bytes) * static_cast<double>(numCopies);
}

void NetworkBuilder::addFan(const Fan &fan) {
  if (isRelaxed && graph.problem.slots[fan.array].isRemade)
    return;
  SmallVector<unsigned> scope = {graph.getVariable(fan.array)};
  size_t size = countLabels(scope.front());
  for (Read read : fan.reads) {
    scope.push_back(read.variable);
    size = std::min(size * countLabels(read.variable), kMaxFanTable + 1);
  }
  if (size > kMaxFanTable && fan.reads.size() > 1)
    return addWideFan(fan);
  SmallVector<unsigned> wanted(fan.reads.size());
  network.addFactor(scope, [&](ArrayRef<unsigned> places) {
    for (auto [order, read, place] :
         llvm::zip_equal(wanted, fan.reads, places.drop_front()))
      order = getWanted(fan, read, place);
    return weights.weigh(fan.runs) * getCopyBytes(fan, places.front(), wanted);
  });
}

/// The subsets of `count` items by size, as many whole sizes as fit. Returns
/// whether that is all of them.
static bool listSubsets(size_t count,
                        SmallVector<SmallVector<unsigned>> &sets) {
  SmallVector<SmallVector<unsigned>> layer = {{}};
  while (!layer.empty() && sets.size() + layer.size() <= kMaxCopySets) {
    sets.append(layer);
    SmallVector<SmallVector<unsigned>> next;
    for (const SmallVector<unsigned> &set : layer)
      for (size_t item = set.empty() ? 0 : set.back() + 1; item < count; ++item)
        next.emplace_back(set).push_back(item);
    layer = std::move(next);
  }
  return layer.empty();
}

void NetworkBuilder::addWideFan(const Fan &fan) {
  llvm::SmallSetVector<unsigned, 8> certain, present, possible;
  for (Read read : fan.reads) {
    present.insert(getWanted(fan, read, 0));
    if (countLabels(read.variable) == 1)
      certain.insert(getWanted(fan, read, 0));
  }
  for (Read read : fan.reads)
    for (size_t place : llvm::seq(countLabels(read.variable)))
      if (unsigned order = getWanted(fan, read, place);
          !certain.contains(order))
        possible.insert(order);

  SmallVector<SmallVector<unsigned>> sets = {present.takeVector()};
  bool isComplete = listSubsets(possible.size(), sets);
  size_t largest = sets.back().size();
  for (SmallVector<unsigned> &set : llvm::drop_begin(sets)) {
    for (unsigned &item : set)
      item = possible[item];
    llvm::append_range(set, certain);
  }
  // One more stands for all the larger sets.
  size_t numListed = sets.size();
  if (!isComplete)
    llvm::append_range(sets.emplace_back(certain.getArrayRef()), possible);

  unsigned copies = network.addVariable(sets.size());
  network.addFactor(
      {graph.getVariable(fan.array), copies}, [&](ArrayRef<unsigned> places) {
        double bytes = getCopyBytes(fan, places[0], sets[places[1]]);
        // Of more than `largest` orders, one may be its own and one kOther.
        if (isRelaxed && places[1] == numListed)
          bytes = static_cast<double>(graph.problem.slots[fan.array].bytes) *
                  static_cast<double>(std::max<size_t>(largest, 1) - 1);
        return weights.weigh(fan.runs) * bytes;
      });
  for (Read read : fan.reads)
    if (countLabels(read.variable) > 1)
      network.addFactor(
          {read.variable, copies}, [&](ArrayRef<unsigned> places) {
            return llvm::is_contained(sets[places[1]],
                                      getWanted(fan, read, places[0]))
                       ? 0
                       : kForbidden;
          });
}

double NetworkBuilder::getMoveBytes(unsigned index, unsigned use,
                                    unsigned result) {
  const LayoutProblem::Move &move = graph.problem.moves[index];
  if (use != kOther && result != kOther)
    return static_cast<double>(graph.getMoveBytes(index, use, result));
  bool isOfUse = use == kOther;
  if (use == result ||
      (isOfUse && move.relation.kind == LayoutProblem::Relation::Reduce))
    return 0;
  std::optional<unsigned> free =
      graph.derive(index, isOfUse ? result : use, isOfUse);
  bool mayBeFree =
      free && mayBeOther(graph.getVariable(isOfUse ? move.getUse()
                                                   : move.relation.result),
                         *free,
                         findOnes(isOfUse ? move.relation.operandShape
                                          : move.relation.resultShape));
  return mayBeFree ? 0 : static_cast<double>(move.bytes);
}

void NetworkBuilder::addChoice(const LayoutProblem::Choice &choice) {
  // The option that holds now comes first.
  SmallVector<const LayoutProblem::Option *> options = {
      choice.findOption([&](unsigned slot) {
        return candidates[graph.getVariable(slot)].front();
      })};
  llvm::append_range(options, llvm::make_pointer_range(choice.options));
  unsigned chosen = network.addVariable(options.size());
  network.addFactor(chosen, [&](ArrayRef<unsigned> places) {
    return weights.byRuns * options[places[0]]->price;
  });
  for (unsigned slot : choice.slots) {
    unsigned variable = graph.getVariable(slot);
    network.addFactor({chosen, variable}, [&](ArrayRef<unsigned> places) {
      unsigned order = options[places[0]]->getOrder(slot);
      return order == kNone || order == getLabel(variable, places[1])
                 ? 0
                 : kForbidden;
    });
  }
}

CostNetwork NetworkBuilder::build() {
  network.reserve(candidates.size() + graph.fans.size(),
                  graph.fans.size() + graph.problem.moves.size());
  for (unsigned variable : llvm::seq<unsigned>(candidates.size()))
    network.addVariable(countLabels(variable));
  for (const Fan &fan : graph.fans)
    addFan(fan);
  for (auto [index, move] : llvm::enumerate(graph.problem.moves)) {
    unsigned use = graph.getVariable(move.getUse()),
             result = graph.getVariable(move.relation.result);
    double weight = weights.weigh(graph.problem.runs[move.place]);
    network.addFactor({use, result}, [&, index = index](ArrayRef<unsigned> at) {
      return weight *
             getMoveBytes(index, getLabel(use, at[0]), getLabel(result, at[1]));
    });
  }
  for (const LayoutProblem::Choice &choice : graph.problem.choices)
    addChoice(choice);
  return std::move(network);
}

CostNetwork mlir::mhlo_ext::buildLayoutNetwork(LayoutGraph &graph,
                                               const Candidates &candidates,
                                               LayoutWeights weights) {
  return NetworkBuilder(graph, candidates, weights, /*isRelaxed=*/false)
      .build();
}

CostNetwork
mlir::mhlo_ext::buildRelaxedLayoutNetwork(LayoutGraph &graph,
                                          const Candidates &candidates) {
  return NetworkBuilder(graph, candidates, {1, 0}, /*isRelaxed=*/true).build();
}
