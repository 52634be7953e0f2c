//===- ReplicaGroups.h - The devices that take part in a collective -------===//

#ifndef MHLO_EXT_LIB_IR_REPLICAGROUPS_H
#define MHLO_EXT_LIB_IR_REPLICAGROUPS_H

#include "lib/IR/TextCursor.h"

namespace mlir::mhlo_ext {

using ReplicaGroups = SmallVector<SmallVector<int64_t, 0>, 0>;

/// Reads `{}`, `{{0,1},{2,3}}`, `[2,4]<=[4,2]T(1,0)` or `mesh['a'=2,'b'=4]
/// {'b'}`.
ParseResult parseReplicaGroups(TextCursor &cursor, ReplicaGroups &groups);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_IR_REPLICAGROUPS_H
