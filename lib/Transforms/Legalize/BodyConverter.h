//===- BodyConverter.h - One computation, in StableHLO ----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_BODYCONVERTER_H
#define MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_BODYCONVERTER_H

#include "lib/IR/ValueMap.h"
#include "lib/Semantics/Shardings.h"
#include "lib/Transforms/Legalize/StablehloAttrs.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::mhlo_ext {

/// By function: the elided constants within it and its callees, which it takes
/// as further arguments.
using ElidedConstants = DenseMap<Operation *, llvm::SetVector<Operation *>>;

/// What the functions that one thread converts share.
struct Legalization {
  Legalization(const SymbolTable &symbols, const ElidedConstants &elided,
               Semantics &semantics)
      : symbols(symbols), elided(elided), semantics(semantics),
        spelling(symbols.getOp()->getContext()) {}

  func::FuncOp lookUp(Attribute symbol) const {
    return symbols.lookup<func::FuncOp>(
        cast<FlatSymbolRefAttr>(symbol).getAttr());
  }

  const SymbolTable &symbols;
  const ElidedConstants &elided;
  Semantics &semantics;
  Shardings shardings{semantics};
  StablehloSpelling spelling;
  /// The functions that what was converted still names, in that order.
  SmallVector<func::FuncOp> called;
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
  ValueMap<Leaves> values;
};

/// `mhlo.sharding` for values with `numLeaves` leaves; null if there is none.
StringAttr spellSharding(ShardingAttr sharding, size_t numLeaves);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_LEGALIZE_BODYCONVERTER_H
