//===- DomainRegions.h - The ops between domains ----------------*- C++ -*-===//

#ifndef MHLO_EXT_TRANSFORMS_DOMAINREGIONS_H
#define MHLO_EXT_TRANSFORMS_DOMAINREGIONS_H

#include "mhlo_ext/IR/Ops.h"

#include <vector>

namespace mlir::mhlo_ext {

/// A set of ops that data connects, in either direction, without crossing a
/// domain of one kind. Terminators and calls connect nothing across them.
struct DomainRegion {
  /// In program order.
  SmallVector<Operation *, 0> ops;
  SmallVector<BlockArgument, 0> arguments;
  /// The domains that it reads, and those that read it.
  SmallVector<DomainOp, 0> entries, exits;

  /// Checks that all its domains say the same of it.
  LogicalResult verify() const;
  /// What its domains say of it; null for nothing, or if it has none.
  Attribute getSide() const;
};

/// The regions under `root`, in a fixed order. `kind` is as on the domains.
/// Fails on a sharding that cannot be read.
FailureOr<std::vector<DomainRegion>> findDomainRegions(Operation *root,
                                                       Attribute kind);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_TRANSFORMS_DOMAINREGIONS_H
