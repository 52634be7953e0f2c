//===- ApplyLayouts.cpp - Writes layouts into the IR ----------------------===//

#include "lib/Transforms/Layout/ApplyLayouts.h"

#include "lib/IR/AttrNames.h"
#include "lib/IR/OpSupport.h"
#include "lib/Transforms/Layout/ValueLayouts.h"
#include "mhlo_ext/IR/Ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using Span = LayoutModel::Span;

namespace {
class Applier {
public:
  Applier(const LayoutModel &model, ArrayRef<unsigned> orders,
          Semantics &semantics, Shardings &shardings)
      : model(model), orders(orders), semantics(semantics),
        shardings(shardings) {}

  void annotate(Block *body);
  void serve(OpOperand &use, Span span);
  void placeCopies(Block *body);
  unsigned getNumCopies() const { return copies.size(); }

private:
  SmallVector<LayoutAttr> getChosen(Span span) const;
  Attribute getPacked(Span span);
  void annotateSignature(func::FuncOp function);

  Value relayout(Value value, ArrayRef<LayoutAttr> wanted, Operation *user,
                 bool isSoleUse);
  Value rebuildTuple(Value tuple, ArrayRef<LayoutAttr> wanted, Operation *user);
  void repairTuple(Operation *tuple, ArrayRef<LayoutAttr> wanted);
  Operation *hoist(Value value, Operation *user);

  const LayoutModel &model;
  ArrayRef<unsigned> orders;
  Semantics &semantics;
  Shardings &shardings;
  /// For tuples, which many domains may share.
  DenseMap<std::pair<unsigned, unsigned>, Attribute> packed;
  /// A value in other layouts, and the block that holds it.
  DenseMap<std::tuple<Value, Attribute, Block *>, Value> shared;
  DenseSet<Operation *> copies;
};
} // namespace

SmallVector<LayoutAttr> Applier::getChosen(Span span) const {
  return llvm::map_to_vector(
      model.getLeaves(span), [&](LayoutModel::Leaf leaf) {
        return leaf.slot == kNone
                   ? leaf.layout
                   : leaf.layout.withOrder(
                         model.problem.orders[orders[leaf.slot]]);
      });
}

Attribute Applier::getPacked(Span span) {
  if (span.count <= 1)
    return packLayouts(getChosen(span));
  auto [entry, isNew] = packed.try_emplace({span.first, span.count});
  if (isNew)
    entry->second = packLayouts(getChosen(span));
  return entry->second;
}

static DictionaryAttr withLayouts(DictionaryAttr attrs,
                                  ArrayRef<LayoutAttr> layouts,
                                  MLIRContext *context) {
  NamedAttrList list(attrs);
  list.erase(kEntryLayoutAttrName);
  if (Attribute packed = packLayouts(layouts))
    list.set(kLayoutAttrName, packed);
  else
    list.erase(kLayoutAttrName);
  auto mode = dyn_cast_if_present<StringAttr>(list.get(kLayoutModeAttrName));
  if (mode && mode == "auto" && layouts.size() == 1)
    list.set(kLayoutModeAttrName,
             StringAttr::get(context, layouts.front().str()));
  return list.getDictionary(context);
}

void Applier::annotateSignature(func::FuncOp function) {
  // All at once: setting each would copy the whole list.
  SmallVector<DictionaryAttr> arguments, results;
  for (BlockArgument argument : function.getArguments())
    arguments.push_back(withLayouts(
        function.getArgAttrDict(argument.getArgNumber()),
        getChosen(model.values.lookup(argument)), function.getContext()));
  function.setAllArgAttrs(arguments);
  if (!isa<func::ReturnOp>(function.front().back()))
    return;
  Span span{model.results.lookup(&function.front()).first, 0};
  for (auto [index, type] : llvm::enumerate(function.getResultTypes())) {
    span = {span.first + span.count, shardings.getLeafCounter().count(type)};
    results.push_back(withLayouts(function.getResultAttrDict(index),
                                  getChosen(span), function.getContext()));
  }
  function.setAllResultAttrs(results);
}

void Applier::annotate(Block *body) {
  if (auto function = dyn_cast<func::FuncOp>(body->getParentOp()))
    annotateSignature(function);
  for (Operation &op : *body) {
    if (op.getNumResults() == 1) {
      setLayouts(&op, getPacked(model.values.lookup(op.getResult(0))));
      continue;
    }
    SmallVector<LayoutAttr> all;
    for (Value result : op.getResults())
      all.append(getChosen(model.values.lookup(result)));
    setLayouts(&op, packLayouts(all));
  }
}

/// The op to put a copy of `value` in front of: outside any loop that does not
/// change it, but inside a branch, which may not run.
Operation *Applier::hoist(Value value, Operation *user) {
  while (user->getBlock() != value.getParentBlock() &&
         semantics.getTraits(user->getParentOp()).flow != Flow::Branch)
    user = user->getParentOp();
  return user;
}

/// Gives a tuple op other elements. It keeps its name and sharding.
void Applier::repairTuple(Operation *tuple, ArrayRef<LayoutAttr> wanted) {
  SmallVector<LayoutAttr> all;
  for (OpOperand &element : getDataUses(tuple)) {
    unsigned count = shardings.getLeafCounter().count(element.get().getType());
    element.set(relayout(element.get(), wanted.slice(all.size(), count), tuple,
                         element.get().hasOneUse()));
    all.append(unpackLayouts(getLayouts(element.get(), semantics),
                             element.get().getType()));
  }
  setLayouts(tuple, packLayouts(all));
}

Value Applier::rebuildTuple(Value tuple, ArrayRef<LayoutAttr> wanted,
                            Operation *user) {
  OpBuilder builder(user);
  const DialectBuilder &dialect = semantics.getBuilder(user);
  Operation *producer = tuple.getDefiningOp();
  ShardingAttr sharding = shardings.get(tuple);
  SmallVector<Value> elements;
  if (producer && semantics.getTraits(producer).flow == Flow::Tuple) {
    llvm::append_range(elements, getDataOperands(producer));
  } else {
    auto type = cast<TupleType>(tuple.getType());
    SmallVector<LayoutAttr> present =
        unpackLayouts(getLayouts(tuple, semantics), type);
    LeafCounter &counter = shardings.getLeafCounter();
    for (unsigned index : llvm::seq<unsigned>(type.size())) {
      unsigned first = counter.offset(type, index),
               count = counter.count(type.getType(index));
      Operation *element = dialect.createTupleElement(builder, tuple, index);
      setLayouts(element, packLayouts(ArrayRef(present).slice(first, count)));
      shardings.set(element, shardings.getPart(sharding, first, count));
      elements.push_back(element->getResult(0));
    }
  }
  Operation *rebuilt = dialect.createTuple(builder, tuple.getLoc(), elements);
  shardings.set(rebuilt, sharding);
  repairTuple(rebuilt, wanted);
  return rebuilt->getResult(0);
}

Value Applier::relayout(Value value, ArrayRef<LayoutAttr> wanted,
                        Operation *user, bool isSoleUse) {
  SmallVector<LayoutAttr> layouts =
      unpackLayouts(getLayouts(value, semantics), value.getType());
  bool differs = false;
  for (auto [layout, other] : llvm::zip_equal(layouts, wanted)) {
    if (layout.getMinorToMajor() == other.getMinorToMajor())
      continue;
    layout = other;
    differs = true;
  }
  if (!differs)
    return value;
  if (Operation *producer = value.getDefiningOp();
      isSoleUse && producer &&
      semantics.getTraits(producer).flow == Flow::Tuple) {
    repairTuple(producer, layouts);
    return value;
  }

  user = hoist(value, user);
  Attribute key = packLayouts(layouts);
  for (Block *block = user->getBlock();;
       block = block->getParentOp()->getBlock()) {
    if (Value known = shared.lookup({value, key, block}))
      return known;
    if (block == value.getParentBlock())
      break;
  }
  if (isa<TupleType>(value.getType()))
    return rebuildTuple(value, layouts, user);

  OpBuilder builder(user);
  auto copy = CopyOp::create(builder, value.getLoc(), value);
  setLayouts(copy, key);
  // A single device is left for a placer to choose.
  ShardingAttr sharding = shardings.get(value);
  if (sharding && sharding.getSingleDevice().value_or(-1) < 0)
    shardings.set(copy, sharding);
  copies.insert(copy);
  return shared[{value, key, user->getBlock()}] = copy;
}

void Applier::serve(OpOperand &use, Span span) {
  if (llvm::all_of(model.getLeaves(span), [&](LayoutModel::Leaf leaf) {
        return leaf.slot == kNone ||
               orders[leaf.slot] ==
                   orders[model.problem.slots[leaf.slot].array];
      }))
    return;
  use.set(relayout(use.get(), getChosen(span), use.getOwner(),
                   use.get().hasOneUse()));
}

/// Uses are not served in program order, so a copy may stand behind one that
/// came to share it later. Moves each in front of its first.
void Applier::placeCopies(Block *body) {
  DenseSet<Operation *> placed;
  auto ops = llvm::filter_to_vector(
      llvm::make_pointer_range(*body),
      [&](Operation *op) { return !copies.contains(op); });
  for (Operation *op : ops) {
    auto place = [&](OpOperand &use) {
      Operation *copy = use.get().getDefiningOp();
      if (copies.contains(copy) && copy->getBlock() == body &&
          placed.insert(copy).second)
        copy->moveBefore(op);
    };
    llvm::for_each(op->getOpOperands(), place);
    forEachCapture(op, place);
  }
}

unsigned mhlo_ext::applyLayouts(const Program &program,
                                const LayoutModel &model,
                                ArrayRef<unsigned> orders, Semantics &semantics,
                                Shardings &shardings) {
  Applier applier(model, orders, semantics, shardings);
  for (Block *body : program.getBodies())
    applier.annotate(body);
  for (auto [use, span] : model.uses)
    applier.serve(*use, span);
  for (Block *body : program.getBodies())
    applier.placeCopies(body);
  return applier.getNumCopies();
}
