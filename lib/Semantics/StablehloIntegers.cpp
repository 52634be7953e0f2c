//===- StablehloIntegers.cpp - StableHLO's lists, by HLO's names ----------===//

#include "lib/Semantics/StablehloIntegers.h"

#include "lib/IR/Leaves.h"
#include "lib/IR/TextCursor.h"
#include "lib/Semantics/DialectSemantics.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
/// One `name = 1` or `name = [1, 2]` of an attribute such as #stablehlo.dot.
struct Field {
  std::string name;
  SmallVector<int64_t> values;
};
} // namespace

static constexpr StringLiteral kRecordAttrNames[] = {
    "dimension_numbers", "dot_dimension_numbers", "scatter_dimension_numbers"};

static SmallVector<Field> readFields(Attribute record) {
  std::string text = printToString(record);
  auto onError = [&](const char *) { return emitNothing(record.getContext()); };
  TextCursor cursor(StringRef(text).drop_until([](char c) { return c == '<'; }),
                    onError);
  SmallVector<Field> fields;
  if (cursor.parseList('<', '>', [&] {
        Field &field = fields.emplace_back(Field{cursor.readWord().str(), {}});
        return failure(
            cursor.expect('=') ||
            (cursor.peek() == '['
                 ? cursor.parseIntegers('[', ']', field.values)
                 : cursor.parseInteger(field.values.emplace_back())));
      }))
    return {};
  return fields;
}

static StringRef toStablehloName(Operation *op, StringRef name) {
  if (op->getName().stripDialect() != "convolution")
    return name;
  return name == "base_dilations"     ? "lhs_dilation"
         : name == "window_dilations" ? "rhs_dilation"
                                      : name;
}

SmallVector<int64_t> mhlo_ext::getStablehloIntegers(Operation *op,
                                                    StringRef name) {
  if (name == "padding_low" || name == "padding_high") {
    SmallVector<int64_t> side;
    auto pairs = op->getAttrOfType<DenseIntElementsAttr>("padding");
    // A splat may claim any size.
    if (!pairs ||
        pairs.getNumElements() > 2 * getRank(op->getOperand(0).getType()))
      return side;
    for (auto [index, amount] : llvm::enumerate(pairs))
      if (index % 2 == (name == "padding_high"))
        side.push_back(amount.trySExtValue().value_or(0));
    return side;
  }
  Attribute attr = op->getAttr(toStablehloName(op, name));
  if (auto single = dyn_cast_if_present<IntegerAttr>(attr))
    return {single.getValue().trySExtValue().value_or(0)};
  if (auto list = dyn_cast_if_present<DenseI64ArrayAttr>(attr))
    return llvm::to_vector(list.asArrayRef());
  for (StringRef recordName : kRecordAttrNames)
    if (Attribute record = op->getAttr(recordName))
      for (Field &field : readFields(record))
        if (field.name == name)
          return std::move(field.values);
  return {};
}
