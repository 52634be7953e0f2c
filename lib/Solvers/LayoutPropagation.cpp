//===- LayoutPropagation.cpp - XLA's choice of layouts --------------------===//
//
// Constraints only choose. What the ops require is imposed at the end, so the
// answer is legal in whatever order they arrived.
//
//===----------------------------------------------------------------------===//

#include "lib/Solvers/LayoutProblem.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Sequence.h"

#include <deque>

using namespace mlir::mhlo_ext;
using llvm::ArrayRef;
using Slot = LayoutProblem::Slot;
using Relation = LayoutProblem::Relation;

namespace {
constexpr int8_t kGivenPriority = 3, kDerivedPriority = 1,
                 kDefaultPriority = -2;
/// How often preferences may displace each other in one slot.
constexpr uint8_t kMaxDisplacements = 2;

enum class Strength : uint8_t { Preferred, Mandatory, Pinned };
enum class Search : bool { BreadthFirst, DepthFirst };

/// On an array it is XLA's buffer constraint, and on a use its operand or
/// result constraint.
struct Constraint {
  unsigned order = kNone;
  Strength strength = Strength::Preferred;
  Search search = Search::DepthFirst;
  int8_t priority = kDerivedPriority;
  uint8_t displacements = 0;
};

class Propagator {
public:
  Propagator(LayoutProblem &problem, bool callersFirst);
  std::vector<unsigned> run();

private:
  bool isSet(unsigned slot) const { return constraints[slot].order != kNone; }
  unsigned getPin(unsigned slot) const;

  void add(unsigned slot, Constraint constraint);
  void drain();
  void propagateArray(unsigned array);
  void propagateUse(unsigned use);
  void seed(unsigned computation);
  void solve(unsigned computation);
  bool settleSignatures(unsigned computation);
  void keepBranchInputs();
  unsigned getFinalUse(unsigned use, ArrayRef<unsigned> orders);

  LayoutProblem &problem;
  ArrayRef<Slot> slots;
  bool callersFirst;
  Lists slotsOf, usesOf;

  /// Slots that are tied form a group, which gets one order.
  llvm::IntEqClasses groups;
  std::vector<unsigned> groupSizes, groupOrders;

  unsigned current = 0;
  std::vector<Constraint> constraints;
  /// By relation: whether all its uses have been offered an order.
  std::vector<bool> offeredToUses;
  std::vector<unsigned> added;
  std::deque<unsigned> worklist;
};
} // namespace

/// Orders that only pass through are worth following at once.
static Search getSearch(const Relation &relation) {
  auto isNotOne = [](int64_t size) { return size != 1; };
  bool isPlain =
      relation.kind == Relation::Same || relation.kind == Relation::Transpose ||
      (relation.kind == Relation::Reshape &&
       llvm::equal(llvm::make_filter_range(relation.operandShape, isNotOne),
                   llvm::make_filter_range(relation.resultShape, isNotOne)));
  return isPlain ? Search::DepthFirst : Search::BreadthFirst;
}

static bool isRequired(const Relation &relation) {
  return relation.kind == Relation::Same ||
         relation.kind == Relation::Broadcast;
}

Propagator::Propagator(LayoutProblem &problem, bool callersFirst)
    : problem(problem), slots(problem.slots), callersFirst(callersFirst),
      groups(slots.size()), constraints(slots.size()),
      offeredToUses(problem.relations.size()) {
  slotsOf =
      Lists::group(problem.numComputations, slots.size(),
                   [&](unsigned slot) { return slots[slot].computation; });
  // The last list takes the slots that are no uses.
  usesOf = Lists::group(slots.size() + 1, slots.size(), [&](unsigned slot) {
    return std::min<size_t>(slots[slot].array, slots.size());
  });

  for (auto [a, b] : problem.ties)
    groups.join(a, b);
  groups.compress();
  groupSizes.resize(groups.getNumClasses());
  groupOrders.resize(groups.getNumClasses(), kNone);
  // The program's own pins win over the target's.
  for (auto [index, slot] : llvm::enumerate(slots)) {
    ++groupSizes[groups[index]];
    unsigned &order = groupOrders[groups[index]];
    if (slot.pin != kNone && (order == kNone || !slot.isTargetPin))
      order = slot.pin;
  }
}

unsigned Propagator::getPin(unsigned slot) const {
  return groupOrders[groups[slot]];
}

void Propagator::add(unsigned slot, Constraint constraint) {
  if (slots[slot].computation != current)
    return;
  if (slots[slot].yields && constraint.strength == Strength::Preferred) {
    --constraint.priority;
    constraint.search = Search::BreadthFirst;
  }
  Constraint &old = constraints[slot];
  if (old.order == constraint.order) {
    old.strength = std::max(old.strength, constraint.strength);
    old.priority = std::max(old.priority, constraint.priority);
    return;
  }
  if (old.order != kNone) {
    if (old.strength == Strength::Pinned ||
        (constraint.strength == Strength::Preferred &&
         (old.strength == Strength::Mandatory ||
          constraint.priority <= old.priority ||
          old.displacements >= kMaxDisplacements)))
      return;
    constraint.displacements = old.displacements + 1;
  }
  old = constraint;
  added.push_back(slot);
}

void Propagator::drain() {
  while (true) {
    // What waits its turn is queued by priority, and then as it arrived.
    auto waiting =
        std::stable_partition(added.begin(), added.end(), [&](unsigned slot) {
          return constraints[slot].search == Search::DepthFirst;
        });
    std::stable_sort(waiting, added.end(), [&](unsigned a, unsigned b) {
      return constraints[a].priority > constraints[b].priority;
    });
    std::copy(added.begin(), waiting, std::front_inserter(worklist));
    std::copy(waiting, added.end(), std::back_inserter(worklist));
    added.clear();
    if (worklist.empty())
      return;
    unsigned slot = worklist.front();
    worklist.pop_front();
    slots[slot].isUse() ? propagateUse(slot) : propagateArray(slot);
  }
}

void Propagator::propagateArray(unsigned array) {
  Constraint constraint = constraints[array];
  int8_t priority = std::min(constraint.priority, kDerivedPriority);
  if (slots[array].relation != kNone) {
    const Relation &relation = problem.relations[slots[array].relation];
    if (std::optional<unsigned> order =
            problem.deriveUse(relation, constraint.order))
      for (unsigned use : relation.uses)
        add(use,
            {*order,
             isRequired(relation) ? Strength::Mandatory : Strength::Preferred,
             getSearch(relation), priority});
  }
  for (unsigned use : usesOf[array])
    if (!isSet(use))
      add(use, {constraint.order, Strength::Preferred, Search::DepthFirst,
                priority});
}

void Propagator::propagateUse(unsigned use) {
  const Slot &slot = slots[use];
  Constraint constraint = constraints[use];
  int8_t priority = std::min(constraint.priority, kDerivedPriority);
  Constraint preference{constraint.order, Strength::Preferred,
                        Search::DepthFirst, priority};
  if (!isSet(slot.array))
    add(slot.array,
        {constraint.order, Strength::Mandatory, Search::DepthFirst, priority});
  if (slot.nextIteration != kNone)
    add(slot.nextIteration, preference);
  if (slot.relation == kNone || slot.isMute)
    return;

  const Relation &relation = problem.relations[slot.relation];
  if (!offeredToUses[slot.relation])
    for (unsigned sibling : relation.uses)
      if (!isSet(sibling))
        add(sibling, preference);
  offeredToUses[slot.relation] = true;
  if (std::optional<unsigned> order =
          problem.deriveResult(relation, constraint.order))
    add(relation.result,
        {*order, Strength::Preferred, getSearch(relation), priority});
}

void Propagator::seed(unsigned computation) {
  ArrayRef<unsigned> members = slotsOf[computation];
  for (bool ofTarget : {false, true})
    for (unsigned slot : members)
      if (getPin(slot) != kNone && slots[slot].isTargetPin == ofTarget)
        add(slot, {getPin(slot), Strength::Pinned, Search::DepthFirst,
                   kGivenPriority});

  for (unsigned slot : members) {
    // A region shares the arrays that it captures with the body around it.
    // Whichever of the two was laid out first tells the other.
    if (unsigned array = slots[slot].array; array != kNone) {
      unsigned order = isSet(array) ? constraints[array].order : getPin(array);
      if (slots[array].computation != computation && order != kNone)
        add(slot, {order});
      continue;
    }
    for (unsigned use : usesOf[slot]) {
      if (slots[use].computation != computation && isSet(use))
        add(slot, {constraints[use].order});
      else if (callersFirst && slots[slot].isParameter && isSet(slot))
        add(use, {constraints[slot].order, Strength::Preferred,
                  Search::BreadthFirst});
    }
  }
}

void Propagator::solve(unsigned computation) {
  current = computation;
  for (unsigned slot : slotsOf[computation]) {
    constraints[slot] = {};
    if (slots[slot].relation != kNone)
      offeredToUses[slots[slot].relation] = false;
  }
  seed(computation);
  drain();
  for (unsigned slot : slotsOf[computation]) {
    if (isSet(slot) || slots[slot].isUse())
      continue;
    add(slot, {slots[slot].fallback, Strength::Preferred, Search::DepthFirst,
               kDefaultPriority});
    drain();
  }
}

/// Fixes each open group that the computation has a slot in; a loop body's
/// result prevails over its parameter. Returns whether all its slots agree.
bool Propagator::settleSignatures(unsigned computation) {
  bool allAgree = true;
  for (bool ofResults : {true, false}) {
    for (unsigned slot : slotsOf[computation]) {
      if (groupSizes[groups[slot]] == 1 || slots[slot].isResult != ofResults)
        continue;
      unsigned chosen = isSet(slot) ? constraints[slot].order
                                    : slots[slots[slot].array].fallback;
      unsigned &order = groupOrders[groups[slot]];
      if (order == kNone)
        order = chosen;
      allAgree &= order == chosen;
    }
  }
  return allAgree;
}

/// An array that only one branch reads is copied there, if that branch runs.
void Propagator::keepBranchInputs() {
  for (auto [parameter, use] : problem.branchInputs) {
    unsigned array = slots[use].array;
    if (groupSizes[groups[use]] == 2 && usesOf[array].size() == 1 &&
        slots[parameter].pin == kNone && slots[use].pin == kNone)
      groupOrders[groups[use]] =
          getPin(array) != kNone ? getPin(array) : constraints[array].order;
  }
}

unsigned Propagator::getFinalUse(unsigned use, ArrayRef<unsigned> orders) {
  unsigned uncopied = orders[slots[use].array];
  if (slots[use].relation == kNone)
    return uncopied;
  const Relation &relation = problem.relations[slots[use].relation];
  unsigned result = orders[relation.result], wanted = constraints[use].order;
  if (isRequired(relation))
    return problem.deriveUse(relation, result).value_or(uncopied);
  // A copy is worth having only if it makes the transpose or reshape free.
  return wanted != kNone && wanted != uncopied &&
                 problem.isFree(relation, wanted, result) &&
                 !problem.isFree(relation, uncopied, result)
             ? wanted
             : uncopied;
}

std::vector<unsigned> Propagator::run() {
  for (unsigned step : llvm::seq(problem.numComputations)) {
    unsigned computation =
        callersFirst ? problem.numComputations - 1 - step : step;
    solve(computation);
    if (!settleSignatures(computation))
      solve(computation);
  }
  keepBranchInputs();

  std::vector<unsigned> orders(slots.size());
  for (unsigned slot : llvm::seq<unsigned>(slots.size()))
    orders[slot] =
        getPin(slot) != kNone ? getPin(slot) : constraints[slot].order;
  for (unsigned slot : llvm::seq<unsigned>(slots.size()))
    if (slots[slot].isUse() && getPin(slot) == kNone)
      orders[slot] = getFinalUse(slot, orders);
  return orders;
}

std::vector<unsigned> mlir::mhlo_ext::propagateLayouts(LayoutProblem &problem,
                                                       bool callersFirst) {
  return Propagator(problem, callersFirst).run();
}
