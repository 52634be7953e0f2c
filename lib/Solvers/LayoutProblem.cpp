//===- LayoutProblem.cpp - What layout assignment must decide -------------===//

#include "lib/Solvers/LayoutProblem.h"

using namespace mlir::mhlo_ext;

static std::optional<unsigned> intern(OrderTable &orders,
                                      const std::optional<Dimensions> &order) {
  if (!order)
    return std::nullopt;
  return orders.intern(*order);
}

std::optional<unsigned> LayoutProblem::deriveUse(const Relation &relation,
                                                 unsigned result) {
  switch (relation.kind) {
  case Relation::Same:
    return result;
  case Relation::Broadcast:
    return orders.intern(restrictOrder(relation.dimensionMap, orders[result]));
  case Relation::Transpose:
    return orders.intern(
        getTransposeOperandOrder(relation.dimensionMap, orders[result]));
  case Relation::Reshape:
    return intern(orders, alignReshape(relation.resultShape, orders[result],
                                       relation.operandShape));
  case Relation::Reduce:
    return std::nullopt;
  }
  llvm_unreachable("unknown kind of relation");
}

std::optional<unsigned> LayoutProblem::deriveResult(const Relation &relation,
                                                    unsigned use) {
  switch (relation.kind) {
  case Relation::Same:
    return use;
  case Relation::Broadcast:
    return std::nullopt;
  case Relation::Reduce:
  case Relation::Transpose:
    return orders.intern(restrictOrder(relation.dimensionMap, orders[use]));
  case Relation::Reshape:
    return intern(orders, alignReshape(relation.operandShape, orders[use],
                                       relation.resultShape));
  }
  llvm_unreachable("unknown kind of relation");
}

bool LayoutProblem::isFree(const Relation &relation, unsigned use,
                           unsigned result) {
  std::optional<unsigned> wanted = deriveUse(relation, result);
  return wanted && isSamePhysicalOrder(relation.operandShape, orders[*wanted],
                                       orders[use]);
}

llvm::IntEqClasses LayoutProblem::findAlikeSlots() const {
  llvm::IntEqClasses classes(slots.size());
  for (auto [a, b] : ties)
    classes.join(a, b);
  for (const Relation &relation : relations)
    if (relation.kind == Relation::Same)
      for (unsigned use : relation.uses)
        classes.join(use, relation.result);
  return classes;
}

unsigned LayoutProblem::Option::getOrder(unsigned slot) const {
  for (auto [own, order] : orders)
    if (own == slot)
      return order;
  return kNone;
}

const LayoutProblem::Option *
LayoutProblem::Choice::findOption(OrderOfSlot getOrder) const {
  const Option *found = llvm::find_if(options, [&](const Option &option) {
    return llvm::all_of(option.orders, [&](std::pair<unsigned, unsigned> each) {
      return getOrder(each.first) == each.second;
    });
  });
  return found == options.end() ? nullptr : found;
}

double LayoutProblem::Choice::getPrice(OrderOfSlot getOrder) const {
  const Option *option = findOption(getOrder);
  return option ? option->price : std::numeric_limits<double>::infinity();
}
