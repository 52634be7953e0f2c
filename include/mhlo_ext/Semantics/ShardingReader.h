//===- ShardingReader.h - Shardings in any form -----------------*- C++ -*-===//

#ifndef MHLO_EXT_SEMANTICS_SHARDINGREADER_H
#define MHLO_EXT_SEMANTICS_SHARDINGREADER_H

#include "mhlo_ext/IR/Dialect.h"

#include <memory>

namespace mlir::mhlo_ext {

/// Gives the same attribute for `mhlo_ext.sharding`, `mhlo.sharding` and
/// Shardy's attributes and ops; null means no sharding. A tuple sharding whose
/// leaves are all equal comes as that leaf. It caches, so each thread needs its
/// own.
class ShardingReader {
public:
  /// Checks every sharding under `root`, and reports those that are wrong.
  static FailureOr<ShardingReader> create(Operation *root);

  ShardingReader(ShardingReader &&) noexcept;
  ShardingReader &operator=(ShardingReader &&) noexcept;
  ~ShardingReader();

  /// Of an op's result, or of the argument of a function, a loop's body or a
  /// manual computation.
  ShardingAttr get(Value value);
  /// What a function declares of one of its results.
  ShardingAttr getResult(Operation *function, unsigned index);

private:
  struct State;
  ShardingReader();
  std::unique_ptr<State> state;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_SEMANTICS_SHARDINGREADER_H
