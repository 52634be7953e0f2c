//===- Expander.cpp - Makes broadcasts explicit ---------------------------===//

#include "lib/Transforms/Broadcast/Expander.h"

#include "lib/IR/CheckSupport.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

FailureOr<SmallVector<BroadcastExpander::Alignment>>
BroadcastExpander::align(Operation *op, ValueRange operands) {
  for (Type type : llvm::concat<Type>(llvm::to_vector(operands.getTypes()),
                                      llvm::to_vector(op->getResultTypes())))
    if (!isa<RankedTensorType>(type))
      return op->emitOpError()
             << "cannot broadcast " << type << ", whose rank is unknown";
  ArrayRef<int64_t> result = getShape(op->getResult(0));
  int64_t rank = result.size();
  std::optional<ArrayRef<int64_t>> given =
      semantics.getDialect(op).getAlignment(op);
  if (given &&
      failed(expectDimensions(op, "broadcast_dimensions", *given, rank)))
    return failure();
  if (given && !llvm::is_sorted(*given))
    return op->emitOpError()
           << "needs increasing broadcast_dimensions, but has " << *given;

  SmallVector<Alignment> alignments;
  SmallVector<int64_t> joint(rank, 1);
  for (Value operand : operands) {
    ArrayRef<int64_t> shape = getShape(operand);
    int64_t missing = rank - shape.size();
    Alignment alignment =
        llvm::to_vector(llvm::seq(std::max<int64_t>(missing, 0), rank));
    if (given && missing > 0 && !shape.empty())
      alignment.assign(*given);
    bool fits = alignment.size() == shape.size();
    for (auto [size, target] : llvm::zip(shape, alignment)) {
      fits &=
          size == 1 || (sizesFit(size, result[target]) &&
                        (joint[target] == 1 || sizesFit(size, joint[target])));
      if (size != 1 && (joint[target] == 1 || ShapedType::isStatic(size)))
        joint[target] = size;
    }
    if (!fits)
      return op->emitOpError()
             << "cannot broadcast " << describeShape(shape) << " to "
             << describeShape(result) << " along the dimensions ["
             << ArrayRef(alignment) << "]";
    alignments.push_back(std::move(alignment));
  }
  if (failed(expectResultShape(op, joint)))
    return failure();
  return alignments;
}

/// The op's dimension `targets[i]` was the operand's dimension `kept[i]`.
void BroadcastExpander::inheritSharding(Operation *op, Value operand,
                                        ArrayRef<int64_t> kept,
                                        ArrayRef<int64_t> targets) {
  SmallVector<int64_t> sources(getRank(op->getResult(0).getType()), -1);
  for (auto [source, target] : llvm::zip_equal(kept, targets))
    sources[target] = source;
  shardings.set(op, shardings.remap(shardings.get(operand), sources));
}

Value BroadcastExpander::getOrCreate(
    Operation *user, Value operand, Type type, ArrayRef<int64_t> dimensions,
    function_ref<Operation *(OpBuilder &)> create) {
  OpBuilder builder(user);
  Attribute key = builder.getDenseI64ArrayAttr(dimensions);
  for (Block *block = user->getBlock(); block;
       block = block->getParentOp()->getBlock())
    if (Value known = made.lookup({operand, type, key, block}))
      return known;
  Value result = create(builder)->getResult(0);
  return made[{operand, type, key, user->getBlock()}] = result;
}

Value BroadcastExpander::expandStatic(Operation *op, Value operand,
                                      ArrayRef<int64_t> alignment) {
  auto from = cast<RankedTensorType>(operand.getType());
  auto to = cast<RankedTensorType>(op->getResult(0).getType())
                .clone(from.getElementType());
  if (from.getShape() == to.getShape())
    return operand;
  // HLO's broadcast stretches nothing, so the 1s that grow are dropped first.
  SmallVector<int64_t> kept, sizes, targets;
  for (auto [source, size, target] :
       llvm::enumerate(from.getShape(), alignment)) {
    if (size != to.getDimSize(target))
      continue;
    kept.push_back(source);
    sizes.push_back(size);
    targets.push_back(target);
  }
  const DialectBuilder &dialect = semantics.getBuilder(op);
  Value input = operand;
  if (kept.size() != alignment.size()) {
    auto type = RankedTensorType::get(sizes, from.getElementType());
    input = getOrCreate(op, operand, type, kept, [&](OpBuilder &builder) {
      Operation *reshape = dialect.createReshape(builder, operand, type);
      inheritSharding(reshape, operand, kept,
                      llvm::to_vector(llvm::seq<int64_t>(kept.size())));
      return reshape;
    });
  }
  return getOrCreate(op, input, to, targets, [&](OpBuilder &builder) {
    Operation *broadcast = dialect.createBroadcast(builder, input, to, targets);
    inheritSharding(broadcast, operand, kept, targets);
    return broadcast;
  });
}

FailureOr<SmallVector<Value>>
BroadcastExpander::expandDynamic(Operation *op, ValueRange operands,
                                 ArrayRef<Alignment> alignments) {
  OpBuilder builder(op);
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  SmallVector<Operation *> broadcasts =
      semantics.getBuilder(op).createDynamicBroadcasts(builder, operands,
                                                       alignments, type);
  if (broadcasts.empty())
    return op->emitOpError()
           << "cannot broadcast to the dynamic shape of " << type;
  SmallVector<Value> results;
  for (auto [broadcast, operand, alignment] :
       llvm::zip_equal(broadcasts, operands, alignments)) {
    inheritSharding(broadcast, operand,
                    llvm::to_vector(llvm::seq<int64_t>(alignment.size())),
                    alignment);
    results.push_back(broadcast->getResult(0));
  }
  return results;
}

/// Whether an op that allows only scalars and 1s to grow has any that do.
static bool growsAnOperand(Operation *op) {
  ArrayRef<int64_t> result = getShape(op->getResult(0));
  // Scalar bounds are legal as they are, and no size is at hand to give them.
  if (ShapedType::isDynamicShape(result) && getDataOperands(op).size() == 3)
    return false;
  return llvm::any_of(getDataOperands(op), [&](Value operand) {
    return !llvm::equal(
        getShape(operand), result,
        [](int64_t size, int64_t target) { return size != 1 || target == 1; });
  });
}

FailureOr<bool> BroadcastExpander::expand(Operation *op) {
  Broadcasting kind = semantics.getTraits(op).broadcasting;
  if (kind == Broadcasting::None ||
      (kind == Broadcasting::Implicit && !growsAnOperand(op)))
    return false;
  SmallVector<Value> operands(getDataOperands(op));
  FailureOr<SmallVector<Alignment>> alignments = align(op, operands);
  if (failed(alignments))
    return failure();

  auto isDynamic = [](Value value) {
    return ShapedType::isDynamicShape(getShape(value));
  };
  if (isDynamic(op->getResult(0)) || llvm::any_of(operands, isDynamic)) {
    FailureOr<SmallVector<Value>> expanded =
        expandDynamic(op, operands, *alignments);
    if (failed(expanded))
      return failure();
    operands = std::move(*expanded);
  } else {
    for (auto [operand, alignment] : llvm::zip_equal(operands, *alignments))
      operand = expandStatic(op, operand, alignment);
  }

  if (kind == Broadcasting::Implicit) {
    // In place, so that the op keeps its name and its control edges.
    for (auto [use, operand] : llvm::zip(op->getOpOperands(), operands))
      use.set(operand);
    return true;
  }
  OpBuilder builder(op);
  op->replaceAllUsesWith(
      semantics.getDialect(op).createLowered(builder, op, operands));
  op->erase();
  return true;
}
