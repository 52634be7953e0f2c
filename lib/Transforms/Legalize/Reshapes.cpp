//===- Reshapes.cpp - Ops that give an array another shape ----------------===//

#include "lib/IR/CheckSupport.h"
#include "lib/Semantics/ValueLayouts.h"
#include "lib/Transforms/Legalize/BodyConverter.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using Leaves = BodyConverter::Leaves;

Value BodyConverter::reshape(Value value, ArrayRef<int64_t> shape,
                             Location loc) {
  if (getShape(value) == shape)
    return value;
  return create(loc, "reshape", value,
                cast<ShapedType>(value.getType()).clone(shape))
      ->getResult(0);
}

Value BodyConverter::transpose(Value value, ArrayRef<int64_t> permutation,
                               Location loc) {
  if (isIdentityPermutation(permutation))
    return value;
  return getStablehloBuilder()
      .createTranspose(builder, loc, value, permutation)
      ->getResult(0);
}

/// Element `index` along the first dimension, which is dropped.
Value BodyConverter::slice(Value value, int64_t index, Location loc) {
  SmallVector<int64_t> shape(getShape(value)), starts(shape.size()),
      limits = shape;
  shape.front() = 1;
  starts.front() = index;
  limits.front() = index + 1;
  Operation *part = create(
      loc, "slice", value, cast<ShapedType>(value.getType()).clone(shape),
      {{"start_indices", builder.getDenseI64ArrayAttr(starts)},
       {"limit_indices", builder.getDenseI64ArrayAttr(limits)},
       {"strides",
        builder.getDenseI64ArrayAttr(SmallVector<int64_t>(shape.size(), 1))}});
  return reshape(part->getResult(0), ArrayRef(shape).drop_front(), loc);
}

/// Whether bitcast_convert turns each element of one into one of the other.
static bool haveOneWidth(Type a, Type b) {
  return a == b || (a.isIntOrFloat() && b.isIntOrFloat() &&
                    a.getIntOrFloatBitWidth() == b.getIntOrFloatBitWidth());
}

/// To the operand's physical order, to the result's physical shape, and back
/// from the result's physical order.
FailureOr<Leaves> BodyConverter::convertBitcast(Site &site) {
  Value operand = site.op->getOperand(0), result = site.op->getResult(0);
  LayoutAttr from = getLayout(operand, shared.semantics),
             to = getLayout(result, shared.semantics);
  auto fromAxes = llvm::to_vector(llvm::reverse(from.getMinorToMajor())),
       toAxes = llvm::to_vector(llvm::reverse(to.getMinorToMajor()));
  SmallVector<int64_t> fromShape =
                           applyPermutation(getShape(operand), fromAxes),
                       toShape = applyPermutation(getShape(result), toAxes);
  Type fromElement = cast<ShapedType>(operand.getType()).getElementType(),
       toElement = cast<ShapedType>(result.getType()).getElementType();
  if (!countElements(fromShape) ||
      countElements(fromShape) != countElements(toShape) ||
      !haveOneWidth(fromElement, toElement))
    return site.attrs.emitError()
           << "it reads " << operand.getType() << " as " << result.getType();
  size_t numTiled =
      from.getTiles().empty() ? 0 : from.getTiles().front().size();
  if (from.getTiles() != to.getTiles() ||
      ArrayRef(fromShape).take_back(numTiled) !=
          ArrayRef(toShape).take_back(numTiled))
    return site.attrs.emitError() << "it changes the tiled dimensions, from "
                                  << from.str() << " to " << to.str();
  Location loc = site.op->getLoc();
  Value value =
      reshape(transpose(site.operands.front(), fromAxes, loc), toShape, loc);
  if (fromElement != toElement)
    value = create(loc, "bitcast_convert", value,
                   cast<ShapedType>(value.getType()).clone(toElement))
                ->getResult(0);
  return passOn(site, transpose(value, invertPermutationVector(toAxes), loc));
}

/// HLO has an operand for each size, and StableHLO one for all.
FailureOr<Leaves> BodyConverter::convertDynamicReshape(Site &site) {
  Location loc = site.op->getLoc();
  int64_t rank = getRank(site.types.front());
  Leaves sizes(llvm::drop_begin(site.operands));
  if (rank == 0 || static_cast<int64_t>(sizes.size()) != rank ||
      !llvm::all_equal(ValueRange(sizes).getTypes()) ||
      getRank(sizes.front().getType()) != 0)
    return site.attrs.emitError()
           << "it needs " << rank << " scalar sizes, but has " << sizes.size()
           << " operands for them";
  for (Value &size : sizes)
    size = reshape(size, {1}, loc);
  site.operands.truncate(1);
  site.operands.push_back(
      create(loc, "concatenate", sizes,
             cast<ShapedType>(sizes.front().getType()).clone(ArrayRef(rank)),
             {{"dimension", builder.getI64IntegerAttr(0)}})
          ->getResult(0));
  return replaceResults(site, "dynamic_reshape");
}
