//===- MovementChecks.cpp - Verifiers of ops that move elements -----------===//

#include "lib/IR/CheckSupport.h"
#include "lib/IR/GatherShape.h"
#include "lib/IR/OpChecks.h"
#include "lib/IR/StablehloText.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

static ArrayRef<int64_t> getInputShape(Operation *op) {
  return getShape(op->getOperand(0));
}

/// Each of the attributes has an entry for every dimension of the input.
static LogicalResult expectPerDimension(Operation *op,
                                        ArrayRef<StringRef> names) {
  for (StringRef name : names)
    if (failed(expectCount(op, "entries in '" + name + "'",
                           getIntegersAttr(op, name).size(),
                           getInputShape(op).size())))
      return failure();
  return success();
}

static LogicalResult expectWithinInput(Operation *op, StringRef what,
                                       ArrayRef<int64_t> sizes) {
  ArrayRef<int64_t> input = getInputShape(op);
  if (llvm::equal(sizes, input, [](int64_t size, int64_t whole) {
        return sizesFit(size, whole) || (size >= 0 && size <= whole);
      }))
    return success();
  return op->emitOpError() << what << " " << describeShape(sizes)
                           << " does not fit in " << describeShape(input);
}

LogicalResult mhlo_ext::checkBroadcast(Operation *op) {
  ArrayRef<int64_t> dimensions = getIntegersAttr(op, "broadcast_dimensions");
  ArrayRef<int64_t> result = getShape(op->getResult(0));
  if (failed(expectPerDimension(op, {"broadcast_dimensions"})) ||
      failed(expectDimensions(op, "dimensions", dimensions, result.size())))
    return failure();
  // Only StableHLO stretches a dimension of size 1.
  bool mayStretch = op->getName().getDialectNamespace() != "mhlo_ext";
  for (auto [size, dimension] : llvm::zip_equal(getInputShape(op), dimensions))
    if (!sizesFit(size, result[dimension]) && !(mayStretch && size == 1))
      return op->emitOpError()
             << "maps a dimension of size " << size << " to dimension "
             << dimension << " of size " << result[dimension];
  return success();
}

LogicalResult mhlo_ext::checkConcatenate(Operation *op) {
  OperandRange inputs = getDataOperands(op);
  if (inputs.empty())
    return op->emitOpError("needs at least one operand");
  int64_t dimension = getIntegerAttr(op, "dimension");
  SmallVector<int64_t> shape(getInputShape(op));
  if (failed(expectDimensions(op, "dimension", dimension, shape.size())))
    return failure();
  shape[dimension] = ShapedType::kDynamic;
  int64_t total = 0;
  for (Value input : inputs) {
    if (failed(expectShape(op, "operand", input.getType(), shape)))
      return failure();
    int64_t size = getShape(input)[dimension];
    total =
        ShapedType::isDynamic(size) ? size : getPaddedSize(total, 0, size, 1);
  }
  shape[dimension] = total;
  return expectResultShape(op, shape);
}

LogicalResult mhlo_ext::checkDimensionOfOperand(Operation *op) {
  return expectDimensions(op, "dimension", getIntegerAttr(op, "dimension"),
                          getInputShape(op).size());
}

static LogicalResult checkStartIndices(Operation *op, OperandRange indices) {
  // Old dumps pass all the indices as one vector.
  int64_t rank = getInputShape(op).size();
  if (indices.size() == 1 && getShape(indices.front()) == ArrayRef(rank))
    return success();
  return expectCount(op, "start indices", indices.size(), rank);
}

LogicalResult mhlo_ext::checkDynamicSlice(Operation *op) {
  ArrayRef<int64_t> sizes = getIntegersAttr(op, "slice_sizes");
  return failure(
      failed(checkStartIndices(op, getDataOperands(op).drop_front())) ||
      failed(expectWithinInput(op, "slice", sizes)) ||
      failed(expectResultShape(op, sizes)));
}

LogicalResult mhlo_ext::checkDynamicUpdateSlice(Operation *op) {
  return failure(
      failed(checkStartIndices(op, getDataOperands(op).drop_front(2))) ||
      failed(expectWithinInput(op, "update", getShape(op->getOperand(1)))) ||
      failed(expectResultShape(op, getInputShape(op))));
}

static int64_t getIndexVectorDimension(Operation *op) {
  SmallVector<int64_t> dimension = getSharedIntegers(op, "index_vector_dim");
  return dimension.empty() ? 0 : dimension.front();
}

/// The dimensions of a slice that a gather's result lacks.
static SmallVector<int64_t> getDroppedDimensions(Operation *op) {
  SmallVector<int64_t> dropped = getSharedIntegers(op, "collapsed_slice_dims");
  llvm::append_range(dropped, getSharedIntegers(op, "operand_batching_dims"));
  return dropped;
}

std::optional<SmallVector<int64_t>> mhlo_ext::inferGatherShape(Operation *op) {
  SmallVector<int64_t> shape =
      dropDimensions(getShape(op->getOperand(1)), getIndexVectorDimension(op));
  SmallVector<int64_t> offsets = getSharedIntegers(op, "offset_dims");
  SmallVector<int64_t> sizes = dropDimensions(
      getIntegersAttr(op, "slice_sizes"), getDroppedDimensions(op));
  for (auto [offset, size] : llvm::zip(offsets, sizes)) {
    if (static_cast<uint64_t>(offset) > shape.size())
      return std::nullopt;
    shape.insert(shape.begin() + offset, size);
  }
  return shape;
}

LogicalResult mhlo_ext::checkGather(Operation *op) {
  int64_t rank = getInputShape(op).size();
  ArrayRef<int64_t> indices = getShape(op->getOperand(1));
  ArrayRef<int64_t> sizes = getIntegersAttr(op, "slice_sizes");
  SmallVector<int64_t> offsets = getSharedIntegers(op, "offset_dims");
  int64_t indexDimension = getIndexVectorDimension(op);
  SmallVector<int64_t> dropped = getDroppedDimensions(op);
  if (failed(expectWithinInput(op, "slice", sizes)) ||
      failed(expectDimensions(op, "collapsed and batching dimensions", dropped,
                              rank)) ||
      failed(expectDimensions(op, "start_index_map",
                              getSharedIntegers(op, "start_index_map"),
                              rank)) ||
      failed(expectDimensions(op, "index_vector_dim", indexDimension,
                              indices.size() + 1)) ||
      failed(expectCount(op, "offset_dims", offsets.size(),
                         rank - dropped.size())))
    return failure();

  if (failed(expectDimensions(op, "offset_dims", offsets,
                              dropDimensions(indices, indexDimension).size() +
                                  offsets.size())))
    return failure();
  std::optional<SmallVector<int64_t>> shape = inferGatherShape(op);
  if (!shape || !llvm::is_sorted(offsets))
    return op->emitOpError() << "needs sorted offset_dims, but has " << offsets;
  return expectResultShape(op, *shape);
}

LogicalResult mhlo_ext::checkScatter(Operation *op) {
  // The targets, the indices, and an update for each target.
  OperandRange operands = getDataOperands(op);
  SmallVector<Type> results = getLeafTypes(op->getResultTypes());
  if (failed(
          expectCount(op, "operands", operands.size(), 2 * results.size() + 1)))
    return failure();
  for (auto [result, target] : llvm::zip(results, operands))
    if (failed(expectShape(op, "result", result, getShape(target))))
      return failure();
  SmallVector<int64_t> places = dropDimensions(
      getShape(operands[results.size()]), getIndexVectorDimension(op));
  SmallVector<int64_t> window = getSharedIntegers(op, "update_window_dims");
  for (Value update : operands.take_back(results.size())) {
    if (failed(expectDimensions(op, "update_window_dims", window,
                                getRank(update.getType()))))
      return failure();
    SmallVector<int64_t> others = dropDimensions(getShape(update), window);
    if (!llvm::equal(others, places, sizesFit))
      return op->emitOpError()
             << "has indices for " << describeShape(places)
             << " windows, but updates for " << describeShape(others);
  }
  return success();
}

LogicalResult mhlo_ext::checkIota(Operation *op) {
  return expectDimensions(op, "dimension", getIntegerAttr(op, "iota_dimension"),
                          getShape(op->getResult(0)).size());
}

LogicalResult mhlo_ext::checkPad(Operation *op) {
  if (failed(expectPerDimension(
          op, {"edge_padding_low", "edge_padding_high", "interior_padding"})) ||
      failed(expectShape(op, "padding value", op->getOperand(1).getType(), {})))
    return failure();
  SmallVector<int64_t> shape;
  for (auto [size, low, high, interior] : llvm::zip_equal(
           getInputShape(op), getIntegersAttr(op, "edge_padding_low"),
           getIntegersAttr(op, "edge_padding_high"),
           getIntegersAttr(op, "interior_padding"))) {
    if (interior < 0 || interior == std::numeric_limits<int64_t>::max())
      return op->emitOpError() << "has the interior padding " << interior;
    shape.push_back(getPaddedSize(size, low, high, interior + 1));
  }
  return expectResultShape(op, shape);
}

LogicalResult mhlo_ext::checkReshape(Operation *op) {
  std::optional<int64_t> from = countElements(getInputShape(op));
  std::optional<int64_t> to = countElements(getShape(op->getResult(0)));
  if (!from || !to)
    return success();
  return expectCount(op, "elements in its result", *to, *from);
}

LogicalResult mhlo_ext::checkReverse(Operation *op) {
  return failure(failed(expectDimensions(op, "dimensions",
                                         getIntegersAttr(op, "dimensions"),
                                         getInputShape(op).size())) ||
                 failed(checkUnary(op)));
}

LogicalResult mhlo_ext::checkSlice(Operation *op) {
  ArrayRef<int64_t> limits = getIntegersAttr(op, "limit_indices");
  if (failed(expectPerDimension(op, {"start_indices", "strides"})) ||
      failed(expectWithinInput(op, "limit", limits)))
    return failure();
  SmallVector<int64_t> shape;
  for (auto [start, limit, stride] :
       llvm::zip_equal(getIntegersAttr(op, "start_indices"), limits,
                       getIntegersAttr(op, "strides"))) {
    if (start < 0 || start > limit || stride < 1)
      return op->emitOpError() << "has the impossible range [" << start << ":"
                               << limit << ":" << stride << "]";
    shape.push_back(llvm::divideCeilSigned(limit - start, stride));
  }
  return expectResultShape(op, shape);
}

LogicalResult mhlo_ext::checkTranspose(Operation *op) {
  ArrayRef<int64_t> permutation = getIntegersAttr(op, "permutation");
  ArrayRef<int64_t> input = getInputShape(op);
  return failure(
      failed(expectPerDimension(op, {"permutation"})) ||
      failed(expectDimensions(op, "permutation", permutation, input.size())) ||
      failed(expectResultShape(op, applyPermutation(input, permutation))));
}
