//===- LayoutGraph.cpp - A layout problem, as variables and costs ---------===//

#include "lib/Solvers/LayoutGraph.h"

#include "lib/Solvers/LargeArrays.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir::mhlo_ext;
using llvm::ArrayRef;
using Relation = LayoutProblem::Relation;
using Slot = LayoutProblem::Slot;

static unsigned getBroadcast(const LayoutProblem &problem, const Slot &slot) {
  return slot.relation != kNone &&
                 problem.relations[slot.relation].kind == Relation::Broadcast
             ? slot.relation
             : kNone;
}

LayoutGraph::LayoutGraph(LayoutProblem &problem, bool sharesAll)
    : problem(problem), derived(2 * problem.moves.size()) {
  addVariables();
  addFans(sharesAll);
}

void LayoutGraph::addVariables() {
  ArrayRef<Slot> slots = problem.slots;
  llvm::IntEqClasses classes = problem.findAlikeSlots();
  std::vector<unsigned> numUses(slots.size());
  std::vector<bool> isBound(slots.size());
  for (auto [index, slot] : llvm::enumerate(slots)) {
    if (slot.isUse())
      ++numUses[slot.array];
    if (unsigned leader = classes.findLeader(index); leader != index)
      isBound[leader] = isBound[index] = true;
  }
  for (const LayoutProblem::Choice &choice : problem.choices)
    for (unsigned slot : choice.slots)
      isBound[slot] = true;
  // A move gains by a copy in front only if that is shared, or is cheaper.
  for (const LayoutProblem::Move &move : problem.moves)
    if (unsigned use = move.getUse(); use != kNone) {
      const Slot &array = slots[slots[use].array];
      isBound[use] = isBound[use] || numUses[slots[use].array] > 1 ||
                     array.isRemade || array.bytes < move.bytes ||
                     move.mayTakeTwo || slots[use].place != move.place;
    }
  // A use that wants nothing takes the array as it is.
  for (auto [index, slot] : llvm::enumerate(slots))
    if (slot.isUse() && !isBound[index] && slot.pin == kNone &&
        getBroadcast(problem, slot) == kNone)
      classes.join(index, slot.array);
  classes.compress();

  resizeLarge(variables, classes.getNumClasses() + 1);
  variableOfSlot.reserve(slots.size());
  variables.front().pin = problem.orders.getRowMajor(0);
  for (auto [index, slot] : llvm::enumerate(slots)) {
    variableOfSlot.push_back(classes[index] + 1);
    Variable &variable = variables[variableOfSlot.back()];
    variable.rank = slot.shape.size();
    variable.ones &= findOnes(slot.shape);
    if (slot.pin != kNone && !slot.isPinSoft)
      variable.pin = slot.pin;
  }
  for (const LayoutProblem::Choice &choice : problem.choices)
    for (unsigned slot : choice.slots)
      variables[getVariable(slot)].isChosen = true;
  for (auto [slot, dimensions] : problem.orderedDimensions)
    variables[getVariable(slot)].ordered.push_back(dimensions);
}

void LayoutGraph::addFans(bool sharesAll) {
  // Most arrays are read in one place, so their fans need no table.
  std::vector<unsigned> firstFans(problem.slots.size(), kNone), places;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> otherFans;
  reserveLarge(fans, problem.slots.size());
  for (auto [index, slot] : llvm::enumerate(problem.slots)) {
    if (!slot.isUse())
      continue;
    unsigned broadcast = getBroadcast(problem, slot);
    Read read{getVariable(broadcast == kNone
                              ? index
                              : problem.relations[broadcast].result),
              broadcast};
    const Slot &array = problem.slots[slot.array];

    if (read == Read{getVariable(slot.array), kNone} ||
        hasOneOrder(array.shape) || array.bytes == 0)
      continue;
    unsigned &first = firstFans[slot.array];
    if (first == kNone)
      first = fans.size();
    unsigned number =
        first == fans.size() || sharesAll || places[first] == slot.place
            ? first
            : otherFans.try_emplace({slot.array, slot.place}, fans.size())
                  .first->second;
    if (number == fans.size()) {
      fans.push_back({slot.array, problem.runs[slot.place], {}});
      places.push_back(slot.place);
    }
    fans[number].reads.push_back(read);
  }
  for (Fan &fan : fans) {
    llvm::sort(fan.reads);
    fan.reads.erase(llvm::unique(fan.reads), fan.reads.end());
  }
}

bool LayoutGraph::allows(unsigned variable, unsigned order) const {
  const Variable &info = variables[variable];
  return (info.pin == kNone || info.pin == order) &&
         llvm::all_of(info.ordered, [&](DimensionSet dimensions) {
           return keepsRowMajor(problem.orders[order], dimensions & ~info.ones);
         });
}

unsigned LayoutGraph::getOrder(Read read, unsigned label) {
  if (read.broadcast == kNone)
    return label;
  auto [known, isNew] = restricted.try_emplace({read.broadcast, label});
  if (isNew)
    known->second = problem.orders.intern(restrictOrder(
        problem.relations[read.broadcast].dimensionMap, problem.orders[label]));
  return known->second;
}

unsigned LayoutGraph::getPhysical(unsigned order, DimensionSet ones) {
  if (ones == 0)
    return order;
  auto [known, isNew] = physical.try_emplace({order, ones});
  if (isNew)
    known->second =
        problem.orders.intern(placeOnes(problem.orders[order], ones));
  return known->second;
}

int64_t LayoutGraph::getCopyBytes(unsigned array, unsigned own,
                                  unsigned wanted) {
  if (own == wanted)
    return 0;
  const Slot &slot = problem.slots[array];
  if (!slot.isRemade) {
    DimensionSet ones = findOnes(slot.shape);
    return getPhysical(own, ones) == getPhysical(wanted, ones) ? 0 : slot.bytes;
  }
  // A second broadcast may need a copy of its operand.
  Read read{kNone, getBroadcast(problem, slot)};
  if (read.broadcast == kNone)
    return 0;
  const Slot &use = problem.slots[problem.relations[read.broadcast].uses[0]];
  DimensionSet ones = findOnes(use.shape);
  return getPhysical(getOrder(read, own), ones) ==
                 getPhysical(getOrder(read, wanted), ones)
             ? 0
             : problem.slots[use.array].bytes;
}

int64_t LayoutGraph::getCopyBytes(unsigned array, unsigned own,
                                  ArrayRef<unsigned> wanted) {
  DimensionSet ones = findOnes(problem.slots[array].shape);
  llvm::SmallVector<unsigned> made;
  int64_t bytes = 0;
  for (unsigned order : wanted) {
    if (order == own || llvm::is_contained(made, getPhysical(order, ones)))
      continue;
    made.push_back(getPhysical(order, ones));
    if (llvm::AddOverflow(bytes, getCopyBytes(array, own, order), bytes))
      return INT64_MAX;
  }
  return bytes;
}

int64_t LayoutGraph::getCopyBytes(const Fan &fan, const Labels &labels) {
  llvm::SmallVector<unsigned> wanted;
  for (Read read : fan.reads)
    wanted.push_back(getOrder(read, labels[read.variable]));
  return getCopyBytes(fan.array, labels[getVariable(fan.array)], wanted);
}

std::optional<unsigned> LayoutGraph::derive(unsigned move, unsigned order,
                                            bool isOfUse) {
  auto &known = derived[2 * move + isOfUse];
  auto *place =
      llvm::lower_bound(known, order, [](const Derived &entry, unsigned key) {
        return entry.from < key;
      });
  if (place == known.end() || place->from != order)
    place = known.insert(
        place, {order, deriveAnew(move, order, isOfUse).value_or(kNone)});
  return place->to == kNone ? std::nullopt : std::optional(place->to);
}

std::optional<unsigned> LayoutGraph::deriveAnew(unsigned move, unsigned order,
                                                bool isOfUse) {
  const Relation &relation = problem.moves[move].relation;
  // An array without a slot is labelled as if it had rank 0.
  if (problem.orders[order].empty())
    order = problem.orders.getRowMajor(
        (isOfUse ? relation.resultShape : relation.operandShape).size());
  std::optional<unsigned> free = isOfUse
                                     ? problem.deriveUse(relation, order)
                                     : problem.deriveResult(relation, order);
  return free && problem.orders[*free].size() < 2 ? variables.front().pin
                                                  : free;
}

int64_t LayoutGraph::getMoveBytes(unsigned move, unsigned use,
                                  unsigned result) {
  const LayoutProblem::Move &info = problem.moves[move];
  DimensionSet ones = findOnes(info.relation.resultShape);
  std::optional<unsigned> free = derive(move, use, /*isOfUse=*/false);
  if (free && getPhysical(*free, ones) == getPhysical(result, ones))
    return 0;
  bool takesTwo =
      info.mayTakeTwo && !free && !derive(move, result, /*isOfUse=*/true);
  return takesTwo ? std::min(info.bytes, INT64_MAX / 2) * 2 : info.bytes;
}

LayoutGraph::Cost LayoutGraph::getCost(const Labels &labels) {
  Cost cost;
  auto add = [&](int64_t bytes, double runs) {
    cost.moved += static_cast<double>(bytes);
    cost.weighted += static_cast<double>(bytes) * runs;
  };
  for (const Fan &fan : fans)
    add(getCopyBytes(fan, labels), fan.runs);
  for (auto [index, move] : llvm::enumerate(problem.moves))
    add(getMoveBytes(index, labels[getVariable(move.getUse())],
                     labels[getVariable(move.relation.result)]),
        problem.runs[move.place]);
  for (const LayoutProblem::Choice &choice : problem.choices)
    cost.weighted += choice.getPrice(
        [&](unsigned slot) { return labels[getVariable(slot)]; });
  return cost;
}

LayoutGraph::Labels LayoutGraph::toLabels(ArrayRef<unsigned> orders) const {
  Labels labels(variables.size(), variables.front().pin);
  // An array comes before its uses, and has the say over those that joined it.
  for (size_t slot : llvm::reverse(llvm::seq(orders.size())))
    if (!problem.slots[slot].isUse() ||
        getVariable(slot) != getVariable(problem.slots[slot].array))
      labels[getVariable(slot)] = orders[slot];
  return labels;
}

std::vector<unsigned> LayoutGraph::toOrders(const Labels &labels) {
  std::vector<unsigned> orders;
  orders.reserve(problem.slots.size());
  for (auto [index, slot] : llvm::enumerate(problem.slots)) {
    unsigned broadcast = slot.isUse() ? getBroadcast(problem, slot) : kNone;
    if (broadcast == kNone) {
      orders.push_back(labels[getVariable(index)]);
      continue;
    }
    unsigned wanted =
        getOrder({kNone, broadcast},
                 labels[getVariable(problem.relations[broadcast].result)]);
    // A broadcast does not mind where its operand's 1s are.
    unsigned own = labels[getVariable(slot.array)];
    DimensionSet ones = findOnes(slot.shape);
    orders.push_back(getPhysical(own, ones) == getPhysical(wanted, ones) &&
                             slot.pin == kNone
                         ? own
                         : wanted);
  }
  return orders;
}
