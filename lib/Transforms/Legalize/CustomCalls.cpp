//===- CustomCalls.cpp - Calls that keep their tuples and layouts ---------===//

#include "lib/IR/CheckSupport.h"
#include "lib/IR/Verbatim.h"
#include "lib/Transforms/Legalize/BodyConverter.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using Leaves = BodyConverter::Leaves;

/// Takes as many leaves as `type` has, and makes a value like it.
Value BodyConverter::pack(Type type, ArrayRef<Value> &leaves, Location loc) {
  auto tuple = dyn_cast<TupleType>(type);
  if (!tuple)
    return leaves.consume_front();
  auto elements = llvm::map_to_vector(tuple.getTypes(), [&](Type element) {
    return pack(element, leaves, loc);
  });
  return getStablehloBuilder()
      .createTuple(builder, loc, elements)
      ->getResult(0);
}

void BodyConverter::unpack(Value value, Leaves &leaves) {
  auto tuple = dyn_cast<TupleType>(value.getType());
  if (!tuple)
    return leaves.push_back(value);
  for (size_t index : llvm::seq(tuple.size()))
    unpack(getStablehloBuilder()
               .createTupleElement(builder, value, index)
               ->getResult(0),
           leaves);
}

static Type rebuildType(Type type, ArrayRef<Type> &leaves) {
  auto tuple = dyn_cast<TupleType>(type);
  if (!tuple)
    return leaves.consume_front();
  return TupleType::get(
      type.getContext(),
      llvm::map_to_vector(tuple.getTypes(), [&](Type element) {
        return rebuildType(element, leaves);
      }));
}

/// The code behind it expects the same tuples, and the same layouts.
FailureOr<Leaves> BodyConverter::convertCustomCall(Site &site) {
  Operation *op = site.op;
  site.attrs.convert();
  site.attrs.take("called_computations");
  if (auto callees = getVerbatim<ArrayAttr>(op, "called_computations")) {
    for (Attribute callee : callees)
      shared.called.push_back(shared.lookUp(callee));
    site.attrs.add("called_computations", callees);
  }

  OperandRange operands = getDataOperands(op);
  std::optional<LayoutDemands> layouts =
      shared.semantics.getDialect(op).getLayoutDemands(op);
  if (!layouts) {
    LayoutDemands written{
        {},
        unpackLayouts(getLayoutAttr(op->getResult(0)), op->getResultTypes())};
    for (Value operand : operands)
      written.operands.append(
          unpackLayouts(getLayoutAttr(operand), operand.getType()));
    if (packLayouts(written.operands) || packLayouts(written.results))
      layouts = written;
  }
  auto spell = [&](ArrayRef<LayoutAttr> each) {
    return builder.getArrayAttr(
        llvm::map_to_vector(each, [&](LayoutAttr layout) -> Attribute {
          return builder.getIndexTensorAttr(layout.getMinorToMajor());
        }));
  };
  // Several results stand for one flat tuple.
  auto tuple = dyn_cast<TupleType>(op->getResult(0).getType());
  bool isNested =
      tuple && llvm::any_of(tuple.getTypes(), llvm::IsaPred<TupleType>);
  if (layouts && (isNested || llvm::any_of(operands.getTypes(),
                                           llvm::IsaPred<TupleType>))) {
    if (packLayouts(layouts->operands) || packLayouts(layouts->results))
      return site.attrs.emitError() << "it has layouts within tuples";
  } else if (layouts) {
    site.attrs.add("operand_layouts", spell(layouts->operands));
    site.attrs.add("result_layouts", spell(layouts->results));
  }

  Leaves flat = std::move(site.operands);
  ArrayRef<Value> left = flat;
  site.operands = llvm::map_to_vector<1>(operands.getTypes(), [&](Type type) {
    return pack(type, left, op->getLoc());
  });
  if (isNested || (tuple && tuple.size() == 1)) {
    ArrayRef<Type> types = site.types;
    site.types = {rebuildType(tuple, types)};
  }
  FailureOr<Leaves> results = replaceResults(site, "custom_call");
  Leaves leaves;
  for (Value result : results.value_or(Leaves()))
    unpack(result, leaves);
  return failed(results) ? results : leaves;
}
