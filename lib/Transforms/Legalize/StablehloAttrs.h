//===- StablehloAttrs.h - StableHLO's attributes and types ------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_STABLEHLOATTRS_H
#define MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_STABLEHLOATTRS_H

#include "lib/IR/ReplicaGroups.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::mhlo_ext {

inline constexpr StringLiteral kFrontendAttrName = "mhlo.frontend_attributes";

/// HLO's `{key="text",other={...}}`.
ParseResult parseFrontendAttrs(TextCursor &cursor, MLIRContext *context,
                               NamedAttrList &attrs);

/// Makes them from their text, so that the host's own dialect will do.
class StablehloSpelling {
public:
  explicit StablehloSpelling(MLIRContext *context) : context(context) {}

  /// `#stablehlo` and then `text`; null if the dialect refuses that.
  Attribute getAttr(const Twine &text);
  /// The types of the leaves. Fails, at `loc`, for one that StableHLO lacks.
  FailureOr<SmallVector<Type>> flatten(TypeRange types, Location loc);

private:
  MLIRContext *context;
  llvm::StringMap<Attribute> attrs;
};

/// Turns the attributes of one HLO op into those of its StableHLO op. A method
/// that meets what it cannot read reports that, and finish() then fails.
class AttrConverter {
public:
  AttrConverter(Operation *op, StablehloSpelling &spelling)
      : op(op), builder(op), spelling(spelling) {}

  /// Adds all that the op's mnemonic calls for.
  void convert();
  /// Fails if HLO's text had an attribute whose meaning would be lost.
  FailureOr<NamedAttrList> finish();

  /// The text of an attribute that the reader kept as it was; empty if absent.
  StringRef take(StringRef key);
  void add(StringRef name, Attribute value) { attrs.set(name, value); }
  void addSpelled(StringRef name, const Twine &text);
  InFlightDiagnostic emitError();

private:
  void copy(StringRef names);
  void addFlag(StringRef name, StringRef key, bool isRequired = false);
  void addInteger(StringRef name, unsigned width, int64_t value);
  void addCase(StringRef name, StringRef enumeration, StringRef word);
  void addRecord(StringRef name, StringRef record, StringRef fields);
  void addWindow(StringRef strides, StringRef base, StringRef window);
  void addPrecision();
  void addDotAlgorithm();
  void addRaggedDot();
  void addRaggedAllToAll();
  void addConvolution();
  void addChannel(int type);
  void addGroups(StringRef name, bool fillsEmpty);
  void addCollective(StringRef mnemonic);
  void addCustomCall();
  void addOthers(StringRef mnemonic);
  /// Reads the attribute `key`, if it is there.
  void parse(StringRef key, function_ref<ParseResult(TextCursor &)> read);

  Operation *op;
  Builder builder;
  StablehloSpelling &spelling;
  NamedAttrList attrs;
  llvm::StringSet<> taken;
  bool hasFailed = false;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_STABLEHLOATTRS_H
