//===- LayoutModel.cpp - A program as a layout problem --------------------===//

#include "lib/Transforms/Layout/LayoutModel.h"

#include "lib/IR/AttrNames.h"
#include "lib/IR/CheckSupport.h"
#include "lib/Transforms/Layout/ValueLayouts.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using Leaf = LayoutModel::Leaf;
using Span = LayoutModel::Span;
using Relation = LayoutProblem::Relation;

namespace {
class ModelBuilder {
public:
  ModelBuilder(const Program &program, const Target &target,
               Semantics &semantics)
      : program(program), target(target), semantics(semantics) {}

  FailureOr<LayoutModel> build();

private:
  /// The slots of one op.
  struct Site {
    Operation *op;
    SmallVector<Span, 2> operands;
    /// All operands' leaves, and all results'.
    Span uses, results;
  };

  LayoutProblem::Slot &getSlot(Leaf leaf) {
    return model.problem.slots[leaf.slot];
  }
  MutableArrayRef<Leaf> getLeaves(Span span) {
    return MutableArrayRef(model.leaves).slice(span.first, span.count);
  }
  Span since(unsigned first) const {
    return {first, static_cast<unsigned>(model.leaves.size()) - first};
  }
  unsigned addSlot(LayoutProblem::Slot slot);

  Span define(ValueRange values, bool areAlike, bool keepsOrder);
  Span use(OpOperand &operand);
  void pin(Leaf leaf, ArrayRef<int64_t> order, bool isTarget);
  void pinAsTheyAre(Span span);
  void pinTo(Span span, ArrayRef<LayoutAttr> layouts);
  void relate(Relation relation, ArrayRef<Leaf> uses);
  void tie(Span a, Span b);

  LogicalResult pinSignature(Span span, DictionaryAttr attrs, Type type,
                             Location loc);
  LogicalResult addBody(Block *body);
  void addOp(Operation *op);
  void passArraysOn(Operation *op, Flow flow);
  void relateAlike(const Site &site, LayoutRule rule);
  void relateUnary(const Site &site, LayoutRule rule);
  void addDemands(const Site &site, LayoutRule rule);
  void tieCallees(const Site &site);

  const Program &program;
  const Target &target;
  Semantics &semantics;
  LayoutModel model;
  LeafCounter counter;
  unsigned computation = 0;
  DenseMap<OperationName, bool> isRowMajor;
  SmallVector<LayoutAttr> defaults;
  DenseMap<Block *, Span> parameters;
  SmallVector<Site, 0> callers;
};
} // namespace

unsigned ModelBuilder::addSlot(LayoutProblem::Slot slot) {
  model.problem.slots.push_back(slot);
  return model.problem.slots.size() - 1;
}

/// Makes new arrays. Unless `keepsOrder`, their present order is discarded.
Span ModelBuilder::define(ValueRange values, bool areAlike, bool keepsOrder) {
  unsigned start = model.leaves.size();
  OrderTable &orders = model.problem.orders;
  for (Value value : values) {
    unsigned first = model.leaves.size();
    Attribute packed = getLayouts(value, semantics);
    for (auto [index, type] : llvm::enumerate(getLeafTypes(value.getType()))) {
      size_t rank = getRank(type);
      while (defaults.size() <= rank)
        defaults.push_back(
            LayoutAttr::getRowMajor(type.getContext(), defaults.size()));
      LayoutAttr layout =
          packed ? getLeafLayout(packed, index) : defaults[rank];
      Leaf leaf{kNone, layout, layout};
      if (areAlike && model.leaves.size() > start &&
          model.leaves[start].layout.getRank() == leaf.layout.getRank()) {
        leaf.slot = model.leaves[start].slot;
      } else if (rank > 1) {
        leaf.slot = addSlot({computation});
        getSlot(leaf).fallback = orders.intern(
            (keepsOrder ? leaf.layout : defaults[rank]).getMinorToMajor());
      }
      model.leaves.push_back(leaf);
    }
    model.values[value] = since(first);
  }
  return since(start);
}

Span ModelBuilder::use(OpOperand &operand) {
  unsigned first = model.leaves.size();
  Span source = model.values.lookup(operand.get());
  bool hasSlots = false;
  for (unsigned index : llvm::seq(source.count)) {
    Leaf leaf = model.leaves[source.first + index];
    if (leaf.slot != kNone) {
      leaf.slot = addSlot({computation, leaf.slot});
      hasSlots = true;
    }
    model.leaves.push_back(leaf);
  }
  if (hasSlots)
    model.uses.emplace_back(&operand, since(first));
  return since(first);
}

void ModelBuilder::pin(Leaf leaf, ArrayRef<int64_t> order, bool isTarget) {
  if (leaf.slot == kNone || getSlot(leaf).pin != kNone)
    return;
  getSlot(leaf).pin = model.problem.orders.intern(order);
  getSlot(leaf).isTargetPin = isTarget;
}

void ModelBuilder::pinAsTheyAre(Span span) {
  pinTo(span, llvm::map_to_vector(getLeaves(span),
                                  [](Leaf leaf) { return leaf.written; }));
}

void ModelBuilder::pinTo(Span span, ArrayRef<LayoutAttr> layouts) {
  for (auto [leaf, layout] : llvm::zip_equal(getLeaves(span), layouts)) {
    leaf.layout = layout;
    pin(leaf, layout.getMinorToMajor(), /*isTarget=*/false);
  }
}

/// Of `uses`, those take part that have a slot.
void ModelBuilder::relate(Relation relation, ArrayRef<Leaf> uses) {
  for (Leaf leaf : uses)
    if (leaf.slot != kNone)
      relation.uses.push_back(leaf.slot);
  if (relation.result == kNone || relation.uses.empty())
    return;
  LayoutProblem &problem = model.problem;
  for (unsigned slot : relation.uses)
    problem.slots[slot].relation = problem.relations.size();
  problem.slots[relation.result].relation = problem.relations.size();
  problem.relations.push_back(std::move(relation));
}

void ModelBuilder::tie(Span a, Span b) {
  for (auto [left, right] : llvm::zip(getLeaves(a), getLeaves(b)))
    if (left.slot != kNone && right.slot != kNone)
      model.problem.ties.emplace_back(left.slot, right.slot);
}

void ModelBuilder::passArraysOn(Operation *op, Flow flow) {
  if (flow == Flow::Forward) {
    for (auto [result, operand] :
         llvm::zip(op->getResults(), op->getOperands()))
      model.values[result] = model.values.lookup(operand);
    return;
  }
  Value result = op->getResult(0);
  unsigned first = model.leaves.size();
  if (flow == Flow::TupleElement) {
    Value tuple = op->getOperand(0);
    first = model.values.lookup(tuple).first +
            counter.offset(cast<TupleType>(tuple.getType()),
                           semantics.getDialect(op).getTupleIndex(op));
  } else {
    for (Value element : getDataOperands(op))
      llvm::append_range(model.leaves, llvm::to_vector(getLeaves(
                                           model.values.lookup(element))));
  }
  model.values[result] = {first, counter.count(result.getType())};
}

/// Relates the result to each operand of its rank.
void ModelBuilder::relateAlike(const Site &site, LayoutRule rule) {
  Leaf result = getLeaves(site.results).front();
  auto alike = llvm::filter_to_vector(getLeaves(site.uses), [&](Leaf leaf) {
    return leaf.slot != kNone &&
           leaf.layout.getRank() == result.layout.getRank();
  });
  relate({Relation::Same, result.slot, {}, {}, {}, {}}, alike);
  if (rule == LayoutRule::UpdateSlice)
    for (Leaf leaf : llvm::drop_begin(alike, !alike.empty()))
      getSlot(leaf).yields = true;
  if (rule != LayoutRule::Concatenate)
    return;
  // The operands differ in one size only, so the longest has the greatest
  // shape.
  auto shapes =
      llvm::map_to_vector(getDataOperands(site.op), [](Value operand) {
        return getShape(operand).vec();
      });
  const std::vector<int64_t> &longest = *llvm::max_element(shapes);
  for (auto [leaf, shape] : llvm::zip(alike, shapes))
    getSlot(leaf).isMute = shape != longest;
}

void ModelBuilder::relateUnary(const Site &site, LayoutRule rule) {
  Relation relation{rule == LayoutRule::Transpose ? Relation::Transpose
                    : rule == LayoutRule::Reshape ? Relation::Reshape
                                                  : Relation::Broadcast,
                    getLeaves(site.results).front().slot,
                    {},
                    {},
                    getShape(site.op->getOperand(0)),
                    getShape(site.op->getResult(0))};
  if (rule != LayoutRule::Reshape)
    relation.dimensionMap =
        semantics.getDialect(site.op).getDimensionMap(site.op);
  else if (!countElements(relation.operandShape) ||
           !countElements(relation.resultShape))
    return;
  relate(std::move(relation), getLeaves(site.operands.front()));
}

void ModelBuilder::addDemands(const Site &site, LayoutRule rule) {
  const DialectSemantics &dialect = semantics.getDialect(site.op);
  if (std::optional<LayoutDemands> demands =
          dialect.getLayoutDemands(site.op)) {
    pinTo(site.uses, demands->operands);
    pinTo(site.results, demands->results);
  } else if (rule == LayoutRule::Fixed) {
    pinAsTheyAre(site.uses);
    pinAsTheyAre(site.results);
  }

  auto leaves =
      llvm::concat<Leaf>(getLeaves(site.uses), getLeaves(site.results));
  if (rule == LayoutRule::Convolution &&
      target.convolution != ConvolutionLayout::Any)
    if (std::optional<ConvolutionLabels> labels =
            dialect.getConvolutionLabels(site.op))
      for (auto [leaf, order] : llvm::zip(leaves, target.getOrders(*labels)))
        pin(leaf, order, /*isTarget=*/true);
  auto [named, isNew] = isRowMajor.try_emplace(site.op->getName());
  if (isNew)
    named->second = target.isRowMajor(site.op->getName());
  if (named->second)
    for (Leaf leaf : leaves)
      pin(leaf, defaults[leaf.layout.getRank()].getMinorToMajor(),
          /*isTarget=*/true);
}

void ModelBuilder::addOp(Operation *op) {
  OpTraits traits = semantics.getTraits(op);
  LayoutRule rule =
      traits.flow == Flow::Loop && traits.layout != LayoutRule::Fixed
          ? LayoutRule::Pairwise
          : traits.layout;
  if (traits.passesArraysOn() && rule != LayoutRule::Fixed)
    return passArraysOn(op, traits.flow);

  Site site{op, {}, {}, {}};
  unsigned first = model.leaves.size();
  for (OpOperand &operand : getDataUses(op))
    site.operands.push_back(use(operand));
  site.uses = since(first);
  if (!traits.runsBodies())
    forEachCapture(op,
                   [&](OpOperand &captured) { pinAsTheyAre(use(captured)); });
  bool isAlike = rule == LayoutRule::Same || rule == LayoutRule::UpdateSlice ||
                 rule == LayoutRule::Concatenate;
  site.results =
      define(op->getResults(), isAlike || rule == LayoutRule::ResultsAlike,
             traits.flow == Flow::Constant || traits.flow == Flow::Copy);

  if (isAlike && site.results.count > 0)
    relateAlike(site, rule);
  if (rule == LayoutRule::Transpose || rule == LayoutRule::Reshape ||
      rule == LayoutRule::Broadcast)
    relateUnary(site, rule);
  if (rule == LayoutRule::Pairwise)
    for (auto [result, operand] :
         llvm::zip(getLeaves(site.results), getLeaves(site.uses)))
      relate({Relation::Same, result.slot, {}, {}, {}, {}}, operand);
  addDemands(site, rule);
  if (traits.runsBodies())
    callers.push_back(std::move(site));
}

/// Pins one argument or result of a function to what its attributes demand.
LogicalResult ModelBuilder::pinSignature(Span span, DictionaryAttr attrs,
                                         Type type, Location loc) {
  auto get = [&](StringRef name) {
    return attrs ? attrs.get(name) : Attribute();
  };
  Attribute packed = get(kEntryLayoutAttrName) ? get(kEntryLayoutAttrName)
                                               : get(kLayoutAttrName);
  auto mode = dyn_cast_if_present<StringAttr>(get(kLayoutModeAttrName));
  if (!mode && get(kLayoutModeAttrName))
    return emitError(loc) << kLayoutModeAttrName << " must be a string, but is "
                          << get(kLayoutModeAttrName);
  if (mode && mode == "auto")
    return success();
  if (mode && mode != "default") {
    auto emitModeError = [&] {
      return emitError(loc) << kLayoutModeAttrName << ": ";
    };
    packed = LayoutAttr::fromString(loc.getContext(), mode, emitModeError);
    if (!packed || failed(verifyLayouts(packed, type, emitModeError)))
      return failure();
  }
  pinTo(span, unpackLayouts(packed, type));
  return success();
}

LogicalResult ModelBuilder::addBody(Block *body) {
  auto function = program.hasFixedSignature(body)
                      ? cast<func::FuncOp>(body->getParentOp())
                      : nullptr;
  parameters[body] =
      define(body->getArguments(), /*areAlike=*/false, /*keepsOrder=*/false);
  for (Leaf leaf : getLeaves(parameters[body]))
    if (leaf.slot != kNone)
      getSlot(leaf).isParameter = true;
  for (BlockArgument argument : body->getArguments())
    if (function &&
        failed(pinSignature(model.values[argument],
                            function.getArgAttrDict(argument.getArgNumber()),
                            argument.getType(), argument.getLoc())))
      return failure();

  for (Operation &op : llvm::drop_end(*body))
    addOp(&op);

  unsigned first = model.leaves.size();
  bool returns = function && isa<func::ReturnOp>(body->back());
  for (OpOperand &operand : body->back().getOpOperands()) {
    Span span = use(operand);
    if (returns &&
        failed(pinSignature(
            span, function.getResultAttrDict(operand.getOperandNumber()),
            operand.get().getType(), function.getLoc())))
      return failure();
  }
  model.results[body] = since(first);
  for (Leaf leaf : getLeaves(since(first)))
    if (leaf.slot != kNone)
      getSlot(leaf).isResult = true;
  return success();
}

void ModelBuilder::tieCallees(const Site &site) {
  Flow flow = semantics.getTraits(site.op).flow;
  LayoutRule rule = semantics.getTraits(site.op).layout;
  SmallVector<Callee, 2> callees = semantics.getCallees(site.op);
  for (auto [index, callee] : llvm::enumerate(callees)) {
    Span inputs = parameters.lookup(callee.block),
         outputs = model.results.lookup(callee.block);
    if (rule == LayoutRule::Fixed) {
      pinAsTheyAre(inputs);
      pinAsTheyAre(outputs);
      continue;
    }
    Span passed{0, 0};
    if (!callee.arguments.empty())
      passed = {site.operands[callee.arguments.getBeginOperandIndex()].first,
                inputs.count};
    tie(passed, inputs);
    bool isCondition = flow == Flow::Loop && index == 0;
    if (isCondition) {
      tie(site.uses, site.results);
      continue;
    }
    tie(outputs, site.results);
    for (auto [input, other] :
         llvm::zip(getLeaves(inputs),
                   getLeaves(flow == Flow::Loop ? outputs : passed))) {
      if (input.slot != kNone && flow == Flow::Loop)
        getSlot(other).nextIteration = input.slot;
      if (input.slot != kNone && flow == Flow::Branch)
        model.problem.branchInputs.emplace_back(input.slot, other.slot);
    }
  }
}

FailureOr<LayoutModel> ModelBuilder::build() {
  // Callers first, so that what a region captures is known.
  computation = model.problem.numComputations = program.getBodies().size();
  for (Block *body : llvm::reverse(program.getBodies())) {
    --computation;
    if (failed(addBody(body)))
      return failure();
  }
  for (const Site &site : callers)
    tieCallees(site);
  return std::move(model);
}

FailureOr<LayoutModel> mhlo_ext::buildLayoutModel(const Program &program,
                                                  const Target &target,
                                                  Semantics &semantics) {
  return ModelBuilder(program, target, semantics).build();
}
