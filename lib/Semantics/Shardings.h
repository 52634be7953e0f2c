//===- Shardings.h - The sharding of any op or value ------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SEMANTICS_SHARDINGS_H
#define MHLO_EXT_LIB_SEMANTICS_SHARDINGS_H

#include "lib/IR/Leaves.h"
#include "lib/Semantics/Semantics.h"
#include "lib/Semantics/Shardy.h"

namespace mlir::mhlo_ext {

/// Reads `mhlo_ext.sharding`, `mhlo.sharding` and Shardy's attributes alike,
/// and writes each sharding in the form in which it first met it. What it
/// returns is collapsed, and null for no sharding.
class Shardings {
public:
  explicit Shardings(Semantics &semantics)
      : semantics(semantics), shardy(semantics.getSymbols()) {}

  /// Checks every sharding under `root`. Call it first: to the rest, a bad
  /// sharding is none.
  LogicalResult load(Operation *root);
  /// The same for the functions that these are the bodies of.
  LogicalResult load(ArrayRef<Block *> bodies);

  /// Whether load() found any in or on `function`, which is isolated from
  /// above.
  bool hasAny(Operation *function) const { return sharded.contains(function); }

  ShardingAttr get(Operation *op);
  ShardingAttr get(Value value);
  /// For a copy of `value`: its own, but a single device is left for a placer
  /// to choose.
  ShardingAttr getForCopy(Value value);
  /// How the user wants the operand.
  ShardingAttr get(OpOperand &use);
  /// For how many values the op lists a sharding, whether or not it has them.
  unsigned countListed(Operation *op);
  /// What a function declares of its result.
  ShardingAttr getResult(Operation *op, unsigned index);
  /// ShardingAttr::collapse(), computed once for each tuple; null stays null.
  ShardingAttr collapse(ShardingAttr sharding);
  /// The part of `sharding` for `count` leaves from `first` on.
  ShardingAttr getPart(ShardingAttr sharding, unsigned first, unsigned count);

  /// Does nothing if `sharding` is null or does not fit the op's results.
  void set(Operation *op, ShardingAttr sharding);
  void set(BlockArgument argument, ShardingAttr sharding);
  static void clear(Operation *op);

  /// The sharding that leaves the data in place for an array whose dimension i
  /// was `sources[i]`, or is new where that is -1.
  ShardingAttr remap(ShardingAttr sharding, ArrayRef<int64_t> sources);

  /// Rewrites the op's shardings for results whose axes become `axes`. Call it
  /// before their types change.
  void permute(Operation *op, ArrayRef<Axes> axes);

  LeafCounter &getLeafCounter() { return leaves; }

private:
  using ErrorFn = function_ref<InFlightDiagnostic()>;

  /// `attrs` are of an op, argument or result whose values `parent` holds.
  FailureOr<ShardingAttr> read(DictionaryAttr attrs, Attribute shardyAttr,
                               Operation *parent, TypeRange types,
                               ErrorFn emitError);
  ShardingAttr readQuietly(DictionaryAttr attrs, Attribute shardyAttr,
                           Operation *parent, TypeRange types);
  ShardingAttr getShardyElement(Attribute attr, Operation *parent,
                                unsigned index);
  LogicalResult check(DictionaryAttr attrs, Attribute shardyAttr, Operation *op,
                      TypeRange types, ErrorFn emitError);
  LogicalResult checkOp(Operation *op);
  std::optional<NamedAttribute> spell(ShardingAttr sharding, Operation *op,
                                      TypeRange types, bool isOp);

  Semantics &semantics;
  Shardy shardy;
  LeafCounter leaves;
  /// Whether the program uses `mhlo_ext.sharding`.
  bool foundOwn = false;
  /// The ops with regions that have a sharding, on them or inside them.
  DenseSet<Operation *> sharded;
  DenseMap<StringAttr, ShardingAttr> parsedStrings;
  DenseMap<ShardingAttr, StringAttr> strings;
  DenseMap<ShardingAttr, ShardingAttr> collapsed;
  DenseMap<const ShardingAttr *, ShardingAttr> shardyTuples;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SEMANTICS_SHARDINGS_H
