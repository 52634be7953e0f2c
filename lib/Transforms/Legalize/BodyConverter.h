//===- BodyConverter.h - One computation, in StableHLO ----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_BODYCONVERTER_H
#define MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_BODYCONVERTER_H

#include "lib/Semantics/Shardings.h"
#include "lib/Transforms/Legalize/StablehloAttrs.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::mhlo_ext {

/// What the functions of one module share while they are converted.
struct Legalization {
  explicit Legalization(MLIRContext *context) : spelling(context) {}

  func::FuncOp lookUp(Operation *op, Attribute symbol) {
    return semantics.getSymbols().lookupNearestSymbolFrom<func::FuncOp>(
        op, cast<FlatSymbolRefAttr>(symbol));
  }

  Semantics semantics;
  Shardings shardings{semantics};
  StablehloSpelling spelling;
  /// The functions that stay functions, in the order that they were first
  /// named.
  llvm::SetVector<func::FuncOp> called;
  /// By function: the elided constants within it and its callees, which it
  /// takes as further arguments.
  DenseMap<Operation *, llvm::SetVector<Operation *>> elided;
  /// A body that runs in several places is converted in each.
  uint64_t numOpsLeft = 0;
};

/// Writes the ops of an HLO computation, with each tuple as its leaves.
class BodyConverter {
public:
  using Leaves = SmallVector<Value, 1>;
  /// The values of the elided constants.
  using Constants = DenseMap<Operation *, Leaves>;

  BodyConverter(Legalization &shared, const Constants &constants, Block *block,
                unsigned depth = 0)
      : shared(shared), constants(constants),
        builder(OpBuilder::atBlockEnd(block)), depth(depth) {}

  /// Returns the leaves of its result.
  FailureOr<Leaves> convert(func::FuncOp function, ValueRange arguments);

private:
  /// The op that is being converted.
  struct Site {
    Operation *op;
    StringRef mnemonic;
    AttrConverter attrs;
    Leaves operands = {};
    SmallVector<Type> types = {};
  };

  Operation *create(Location loc, StringRef mnemonic, ValueRange operands,
                    TypeRange types, ArrayRef<NamedAttribute> attrs = {},
                    unsigned numRegions = 0);
  /// The op that takes the place of the site's, with its attributes and
  /// sharding.
  FailureOr<Operation *> replace(Site &site, StringRef name,
                                 unsigned numRegions = 0);
  FailureOr<Leaves> replaceResults(Site &site, StringRef name);
  LogicalResult fillRegion(Site &site, Region &region, Attribute callee,
                           std::optional<ValueRange> captured = std::nullopt);

  Value reshape(Value value, ArrayRef<int64_t> shape, Location loc);
  Value transpose(Value value, ArrayRef<int64_t> permutation, Location loc);
  Value slice(Value value, int64_t index, Location loc);
  Value pack(Type type, ArrayRef<Value> &leaves, Location loc);
  void unpack(Value value, Leaves &leaves);

  FailureOr<Leaves> convertOp(Site &site);
  FailureOr<Leaves> passOn(Site &site, ArrayRef<Value> leaves);
  FailureOr<Leaves> convertConstant(Site &site);
  FailureOr<Leaves> convertBitcast(Site &site);
  FailureOr<Leaves> convertDynamicReshape(Site &site);
  FailureOr<Leaves> convertCall(Site &site, Attribute callee);
  FailureOr<Leaves> convertConditional(Site &site);
  FailureOr<Leaves> convertCustomCall(Site &site);
  FailureOr<Leaves> convertTupleAllToAll(Site &site);
  FailureOr<Leaves> convertStart(Site &site);
  FailureOr<Leaves> convertWithRegions(Site &site, StringRef mnemonic);
  FailureOr<Leaves> convertPlain(Site &site);

  Legalization &shared;
  const Constants &constants;
  OpBuilder builder;
  unsigned depth;
  DenseMap<Value, Leaves> values;
};

/// `mhlo.sharding` for values with `numLeaves` leaves; null if there is none.
StringAttr spellSharding(ShardingAttr sharding, size_t numLeaves);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_BODYCONVERTER_H
