//===- LayoutModel.cpp - A program as a layout problem --------------------===//

#include "lib/Transforms/Layout/LayoutModel.h"

#include "lib/IR/AttrNames.h"
#include "lib/IR/CheckSupport.h"
#include "lib/Semantics/Costs.h"
#include "lib/Transforms/Layout/OpDemands.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using Leaf = LayoutModel::Leaf;
using Span = LayoutModel::Span;
using Relation = LayoutProblem::Relation;

namespace {
class ModelBuilder {
public:
  ModelBuilder(const Program &program, LayoutSettings settings,
               Semantics &semantics)
      : program(program), settings(settings), semantics(semantics),
        demands(model, settings.target, semantics) {}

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
  unsigned getPlace(Block *body, Value alias);
  void relate(Relation relation, ArrayRef<Leaf> uses);
  void tie(Span a, Span b);

  LogicalResult pinSignature(Span span, DictionaryAttr attrs, Type type,
                             Demand demand);
  LogicalResult addBody(Block *body);
  LogicalResult addOp(Operation *op);
  void passArraysOn(Operation *op, Flow flow);
  void relateAlike(const Site &site, LayoutRule rule);
  void relateUnary(const Site &site, LayoutRule rule);
  void addMove(const Site &site, Relation relation);
  bool isRemade(Operation *op, OpTraits traits);
  void tieCallees(const Site &site);

  const Program &program;
  LayoutSettings settings;
  Semantics &semantics;
  LayoutModel model;
  OpDemands demands;
  LeafCounter counter;
  // Of the body that is being added.
  unsigned computation = 0;
  double bodyRuns = 1;
  bool willBePhysical = false;

  DenseMap<std::pair<Block *, Value>, unsigned> places;
  DenseMap<Operation *, bool> isHlo;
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
        getSlot(leaf).shape = getShape(type);
        getSlot(leaf).bytes = getArrayBytes(type, layout);
        getSlot(leaf).fallback = orders.intern(
            (keepsOrder ? leaf.layout : defaults[rank]).getMinorToMajor());
      }
      model.leaves.push_back(leaf);
    }
    model.values[value] = since(first);
  }
  return since(start);
}

/// Uses share a copy if it stands in one body and is of one value.
unsigned ModelBuilder::getPlace(Block *body, Value alias) {
  std::vector<double> &runs = model.problem.runs;
  auto [place, isNew] = places.try_emplace({body, alias}, runs.size());
  if (isNew)
    runs.push_back(model.runs.lookup_or(body, 1));
  return place->second;
}

Span ModelBuilder::use(OpOperand &operand) {
  unsigned first = model.leaves.size();
  Span source = model.values.lookup(operand.get());
  unsigned place = kNone;
  for (unsigned index : llvm::seq(source.count)) {
    Leaf leaf = model.leaves[source.first + index];
    if (leaf.slot != kNone) {
      if (place == kNone) {
        Value value = operand.get();
        Operation *producer = value.getDefiningOp();
        bool isAlias = producer && source.count == 1 &&
                       semantics.getTraits(producer).passesArraysOn();
        place = getPlace(
            findCopyPlace(value, operand.getOwner(), semantics)->getBlock(),
            isAlias ? value : nullptr);
      }
      ArrayRef<int64_t> shape = getSlot(leaf).shape;
      leaf.slot = addSlot({computation, leaf.slot});
      getSlot(leaf).shape = shape;
      getSlot(leaf).place = place;
    }
    model.leaves.push_back(leaf);
  }
  if (place != kNone)
    model.uses.emplace_back(&operand, since(first));
  return since(first);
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
  if (rule != LayoutRule::Broadcast)
    addMove(site, relation);
  relate(std::move(relation), getLeaves(site.operands.front()));
}

/// Adds the cost of a copy, a transpose, a reshape, or a reduction that is to
/// be materialized, which keeps its operand's order.
void ModelBuilder::addMove(const Site &site, Relation relation) {
  Value result = site.op->getResult(0);
  Leaf use = getLeaves(site.uses).front(),
       made = getLeaves(site.results).front();
  if (use.slot == kNone && made.slot == kNone)
    return;
  relation.result = made.slot;
  if (use.slot != kNone)
    relation.uses = {use.slot};
  relation.operandShape = getShape(site.op->getOperand(0));
  relation.resultShape = getShape(result);
  bool mayTakeTwo = willBePhysical && relation.kind == Relation::Reshape;
  model.problem.moves.push_back(
      {std::move(relation), getArrayBytes(result.getType(), made.layout),
       getPlace(site.op->getBlock(), nullptr), mayTakeTwo});
}

/// The context keeps the list alive.
static ArrayRef<int64_t> listDimensions(Value array,
                                        ArrayRef<int64_t> dropped) {
  auto kept = llvm::to_vector(llvm::seq(getRank(array.getType())));
  llvm::erase_if(kept, [&](int64_t dimension) {
    return llvm::is_contained(dropped, dimension);
  });
  return DenseI64ArrayAttr::get(array.getContext(), kept);
}

/// A copy that goes through an alias of the array cannot be such a repeat.
bool ModelBuilder::isRemade(Operation *op, OpTraits traits) {
  auto isAlias = [&](Operation *user) {
    return semantics.getTraits(user).passesArraysOn();
  };
  // Repeating one may repeat its operand's, so chains are kept short.
  auto getSource = [&](Operation *user) {
    Operation *source = user && user->getNumOperands() > 0
                            ? user->getOperand(0).getDefiningOp()
                            : nullptr;
    return source && semantics.getTraits(source).isRemade ? source : nullptr;
  };
  return settings.remakes && traits.isRemade && !getSource(getSource(op)) &&
         !demands.concerns(op) && !hasControlEdges(op) &&
         llvm::none_of(op->getUsers(), [&](Operation *user) {
           return isAlias(user) &&
                  (semantics.getTraits(user).flow != Flow::Tuple ||
                   llvm::any_of(user->getUsers(), isAlias));
         });
}

LogicalResult ModelBuilder::addOp(Operation *op) {
  OpTraits traits = semantics.getTraits(op);
  LayoutRule rule =
      traits.flow == Flow::Loop && traits.layout != LayoutRule::Fixed
          ? LayoutRule::Pairwise
          : traits.layout;
  if (traits.passesArraysOn() && rule != LayoutRule::Fixed) {
    // One that has demands of its own needs slots to hold them.
    if (traits.flow != Flow::Forward ||
        (!demands.concerns(op) &&
         (!willBePhysical || semantics.canPermute(op)))) {
      passArraysOn(op, traits.flow);
      if (hasPin(op))
        return op->emitError("a pin belongs on the op that makes the array");
      return success();
    }
    rule = LayoutRule::Pairwise;
  }

  Site site{op, {}, {}, {}};
  unsigned first = model.leaves.size();
  for (OpOperand &operand : getDataUses(op))
    site.operands.push_back(use(operand));
  site.uses = since(first);
  if (!traits.runsBodies())
    forEachCapture(op, [&](OpOperand &captured) {
      demands.keepAsWritten({Demand::Kept, captured.getOwner(), false,
                             captured.getOperandNumber()},
                            getLeaves(use(captured)));
    });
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
  if (traits.flow == Flow::Copy && getRank(op->getResult(0).getType()) > 1)
    addMove(site, {Relation::Transpose,
                   kNone,
                   {},
                   listDimensions(op->getOperand(0), {}),
                   {},
                   {}});
  if (willBePhysical && rule == LayoutRule::ResultsAlike &&
      site.results.count > 0 && semantics.canPermute(op))
    addMove(site, {Relation::Reduce,
                   kNone,
                   {},
                   listDimensions(op->getOperand(0),
                                  getIntegersAttr(op, "dimensions")),
                   {},
                   {}});
  if (isRemade(op, traits) && getLeaves(site.results).front().slot != kNone) {
    getSlot(getLeaves(site.results).front()).isRemade = true;
    model.remade.insert(op);
  }

  OpLeaves leaves{op, getLeaves(site.uses), getLeaves(site.results)};
  if (willBePhysical)
    demands.keepPermutable(leaves);
  if (traits.runsBodies())
    callers.push_back(std::move(site));
  return demands.add(leaves, traits, bodyRuns);
}

/// Pins one argument or result of a function to what its attributes demand.
LogicalResult ModelBuilder::pinSignature(Span span, DictionaryAttr attrs,
                                         Type type, Demand demand) {
  Location loc = demand.getLoc();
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
  demands.demand(demand, getLeaves(span), unpackLayouts(packed, type));
  return success();
}

LogicalResult ModelBuilder::addBody(Block *body) {
  auto function = program.hasFixedSignature(body)
                      ? cast<func::FuncOp>(body->getParentOp())
                      : nullptr;
  bodyRuns = model.runs.lookup_or(body, 1);
  if (settings.isMaterializable) {
    Operation *owner = body->getParentOp();
    if (!isa<func::FuncOp>(owner))
      owner = owner->getParentOfType<func::FuncOp>();
    auto [known, isNew] = isHlo.try_emplace(owner);
    if (isNew)
      known->second = isHloFunction(owner);
    willBePhysical = !known->second;
  }
  parameters[body] =
      define(body->getArguments(), /*areAlike=*/false, /*keepsOrder=*/false);
  for (Leaf leaf : getLeaves(parameters[body]))
    if (leaf.slot != kNone)
      getSlot(leaf).isParameter = true;
  for (BlockArgument argument : body->getArguments())
    if (function &&
        failed(pinSignature(
            model.values[argument],
            function.getArgAttrDict(argument.getArgNumber()),
            argument.getType(),
            {Demand::Signature, function, false, argument.getArgNumber()})))
      return failure();

  for (Operation &op : llvm::drop_end(*body))
    if (failed(addOp(&op)))
      return failure();

  unsigned first = model.leaves.size();
  bool returns = function && isa<func::ReturnOp>(body->back());
  for (OpOperand &operand : body->back().getOpOperands()) {
    Span span = use(operand);
    if (returns &&
        failed(pinSignature(
            span, function.getResultAttrDict(operand.getOperandNumber()),
            operand.get().getType(),
            {Demand::Signature, function, true, operand.getOperandNumber()})))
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
      demands.keepAsWritten({Demand::Kept, site.op, false, 0},
                            getLeaves(inputs));
      demands.keepAsWritten({Demand::Kept, site.op, true, 0},
                            getLeaves(outputs));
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
  model.runs = Costs(semantics).countRuns(program.getBodies());
  // Callers first, so that what a region captures is known.
  computation = model.problem.numComputations = program.getBodies().size();
  for (Block *body : llvm::reverse(program.getBodies())) {
    --computation;
    if (failed(addBody(body)))
      return failure();
  }
  for (const Site &site : callers)
    tieCallees(site);
  if (failed(model.demands.resolve(model.problem)))
    return failure();
  return std::move(model);
}

FailureOr<LayoutModel> mhlo_ext::buildLayoutModel(const Program &program,
                                                  LayoutSettings settings,
                                                  Semantics &semantics) {
  return ModelBuilder(program, settings, semantics).build();
}

std::vector<unsigned> LayoutModel::getWrittenOrders() {
  std::vector<unsigned> orders(problem.slots.size());
  for (Leaf leaf : leaves)
    if (leaf.slot != kNone)
      orders[leaf.slot] = problem.orders.intern(leaf.written.getMinorToMajor());
  return orders;
}
