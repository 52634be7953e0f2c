//===- Geometry.cpp - The syntax of windows, padding and slices -----------===//

#include "lib/Hlo/Geometry.h"

#include "lib/IR/OpSupport.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using namespace mlir::mhlo_ext::hlo;

namespace {
struct WindowField {
  StringLiteral key;
  StringLiteral name, secondName = "";
};
} // namespace

static constexpr WindowField kWindowFields[] = {
    {"size", "window_dimensions"},
    {"stride", "window_strides"},
    {"pad", "padding_low", "padding_high"},
    {"lhs_dilate", "base_dilations"},
    {"rhs_dilate", "window_dilations"},
    {"rhs_reversal", "window_reversal"}};

/// Consumes `c` only if no space comes first: the next name may start with it.
static bool consumeAdjacent(TextCursor &cursor, char c) {
  return cursor.rest().starts_with(StringRef(&c, 1)) && cursor.consume(c);
}

/// `1_2x3_4`: for each dimension, an entry of each of the attributes `names`.
/// A third entry may be left out.
static ParseResult parseColumns(TextCursor &cursor, Builder &builder,
                                ArrayRef<StringRef> names,
                                NamedAttrList &attrs) {
  SmallVector<int64_t> columns[3];
  do {
    for (size_t i = 0; i < names.size(); ++i) {
      int64_t &entry = columns[i].emplace_back(0);
      if (i == 2 && !consumeAdjacent(cursor, '_'))
        break;
      if ((i == 1 && cursor.expect('_')) || cursor.parseInteger(entry))
        return failure();
    }
  } while (consumeAdjacent(cursor, 'x'));
  for (auto [name, column] : llvm::zip(names, columns))
    attrs.set(name, builder.getDenseI64ArrayAttr(column));
  return success();
}

/// An attribute that is absent prints as zeros.
static void printColumns(raw_ostream &os, Operation *op,
                         ArrayRef<StringRef> names) {
  auto columns = llvm::map_to_vector(
      names, [&](StringRef name) { return getIntegersAttr(op, name); });
  size_t rank = std::max(columns.front().size(), columns.back().size());
  for (size_t dimension = 0; dimension < rank; ++dimension) {
    llvm::ListSeparator underscore("_");
    os << (dimension ? "x" : "");
    for (ArrayRef<int64_t> column : columns)
      os << underscore << (column.empty() ? 0 : column[dimension]);
  }
}

static SmallVector<StringRef, 2> getNames(const WindowField &field) {
  if (field.secondName.empty())
    return {field.name};
  return {field.name, field.secondName};
}

static bool isPresent(const WindowField &field, Operation *op) {
  return llvm::any_of(getNames(field), [&](StringRef name) {
    return !getIntegersAttr(op, name).empty();
  });
}

ParseResult hlo::parseWindow(TextCursor &cursor, Builder &builder,
                             NamedAttrList &attrs) {
  if (cursor.expect('{'))
    return failure();
  while (!cursor.consume('}')) {
    const auto *field =
        llvm::find_if(kWindowFields, [&](const WindowField &field) {
          return cursor.consumeWord(field.key);
        });
    if (field == std::end(kWindowFields))
      return cursor.emitExpected("a field of a window, such as size or stride");
    if (cursor.expect('=') ||
        parseColumns(cursor, builder, getNames(*field), attrs))
      return failure();
  }
  return success();
}

bool hlo::hasWindow(Operation *op) {
  return llvm::any_of(kWindowFields, [&](const WindowField &field) {
    return isPresent(field, op);
  });
}

void hlo::printWindow(raw_ostream &os, Operation *op) {
  llvm::ListSeparator space(" ");
  os << '{';
  for (const WindowField &field : kWindowFields)
    if (isPresent(field, op))
      printColumns(os << space << field.key << '=', op, getNames(field));
  os << '}';
}

static constexpr StringRef kPaddingNames[] = {
    "edge_padding_low", "edge_padding_high", "interior_padding"};

ParseResult hlo::parsePadding(TextCursor &cursor, Builder &builder,
                              NamedAttrList &attrs) {
  return parseColumns(cursor, builder, kPaddingNames, attrs);
}

void hlo::printPadding(raw_ostream &os, Operation *op) {
  bool hasInterior = llvm::any_of(getIntegersAttr(op, "interior_padding"),
                                  [](int64_t size) { return size != 0; });
  printColumns(os, op, ArrayRef(kPaddingNames).drop_back(!hasInterior));
}

ParseResult hlo::parseSlice(TextCursor &cursor, Builder &builder,
                            NamedAttrList &attrs) {
  SmallVector<int64_t> starts, limits, strides;
  if (cursor.parseList('{', '}', [&] {
        int64_t &stride = strides.emplace_back(1);
        return failure(
            cursor.expect('[') || cursor.parseInteger(starts.emplace_back()) ||
            cursor.expect(':') || cursor.parseInteger(limits.emplace_back()) ||
            (cursor.consume(':') && cursor.parseInteger(stride)) ||
            cursor.expect(']'));
      }))
    return failure();
  attrs.set("start_indices", builder.getDenseI64ArrayAttr(starts));
  attrs.set("limit_indices", builder.getDenseI64ArrayAttr(limits));
  attrs.set("strides", builder.getDenseI64ArrayAttr(strides));
  return success();
}

void hlo::printSlice(raw_ostream &os, Operation *op) {
  bool hasStrides = llvm::any_of(getIntegersAttr(op, "strides"),
                                 [](int64_t stride) { return stride != 1; });
  llvm::ListSeparator comma;
  os << '{';
  for (auto [start, limit, stride] :
       llvm::zip_equal(getIntegersAttr(op, "start_indices"),
                       getIntegersAttr(op, "limit_indices"),
                       getIntegersAttr(op, "strides"))) {
    os << comma << '[' << start << ':' << limit;
    if (hasStrides)
      os << ':' << stride;
    os << ']';
  }
  os << '}';
}
