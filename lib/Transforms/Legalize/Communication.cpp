//===- Communication.cpp - Exchanges, transfers and asynchronous ops ------===//

#include "lib/IR/CheckSupport.h"
#include "lib/IR/Verbatim.h"
#include "lib/Transforms/Legalize/BodyConverter.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using Leaves = BodyConverter::Leaves;

/// Operand i goes to device i of the group, as does part i of a stack of them.
FailureOr<Leaves> BodyConverter::convertTupleAllToAll(Site &site) {
  Location loc = site.op->getLoc();
  if (site.operands.empty() ||
      !llvm::all_equal(ValueRange(site.operands).getTypes()))
    return site.attrs.emitError() << "its operands differ in shape";
  SmallVector<int64_t> shape = {1};
  llvm::append_range(shape, getShape(site.operands.front()));
  Leaves parts = llvm::map_to_vector<1>(site.operands, [&](Value operand) {
    return reshape(operand, shape, loc);
  });
  shape.front() = static_cast<int64_t>(parts.size());
  site.types = {cast<ShapedType>(parts.front().getType()).clone(shape)};
  site.operands = {create(loc, "concatenate", parts, site.types,
                          {{"dimension", builder.getI64IntegerAttr(0)}})
                       ->getResult(0)};
  FailureOr<Leaves> stack = convertPlain(site);
  if (failed(stack))
    return failure();
  for (auto [index, part] : llvm::enumerate(parts))
    part = slice(stack->front(), static_cast<int64_t>(index), loc);
  return parts;
}

/// The op runs where it starts. Its tuple holds the operands, the results, and
/// context that nothing here reads.
FailureOr<Leaves> BodyConverter::convertStart(Site &site) {
  auto tuple = dyn_cast<TupleType>(site.op->getResult(0).getType());
  if (!tuple || tuple.size() < 2 || site.operands.empty())
    return site.attrs.emitError()
           << "its result is no tuple of operand, result and context";
  LeafCounter &counter = shared.shardings.getLeafCounter();
  SmallVector<Type> all = site.types;
  size_t numFirst = counter.count(tuple.getType(0));
  Leaves leaves = site.operands;
  FailureOr<Leaves> results = leaves;
  bool isTransfer = site.mnemonic == "send" || site.mnemonic == "recv";
  if (isTransfer) {
    leaves.pop_back();
    site.types.erase(site.types.begin() +
                         (site.mnemonic == "send" ? 0 : numFirst),
                     std::prev(site.types.end()));
    results = convertPlain(site);
  } else if (site.mnemonic != "copy_start") {
    site.types.assign(all.begin() + numFirst,
                      all.begin() + numFirst + counter.count(tuple.getType(1)));
    site.mnemonic.consume_back("_start");
    site.attrs.take("calls");
    results = site.mnemonic == "async"
                  ? convertCall(
                        site, getVerbatim<FlatSymbolRefAttr>(site.op, "calls"))
                  : convertPlain(site);
  }
  if (failed(results))
    return failure();
  leaves.append(*results);
  // A transfer has its context before its token.
  Value token = isTransfer ? leaves.pop_back_val() : Value();
  for (Type type :
       ArrayRef(all)
           .drop_back(isTransfer)
           .drop_front(std::min(leaves.size(), all.size() - isTransfer))) {
    auto array = dyn_cast<RankedTensorType>(type);
    if (!array || !array.hasStaticShape() ||
        !array.getElementType().isInteger())
      return site.attrs.emitError() << "its context is " << type;
    leaves.push_back(create(site.op->getLoc(), "constant", {}, type,
                            {{"value", builder.getZeroAttr(type)}})
                         ->getResult(0));
  }
  if (token)
    leaves.push_back(token);
  return leaves;
}
