//===- Batches.h - Independent work, on all cores ---------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_BATCHES_H
#define MHLO_EXT_LIB_TRANSFORMS_BATCHES_H

#include "lib/Semantics/Semantics.h"

namespace mlir::mhlo_ext {

/// Does `work` for each index below `count`, even after a failure, with the
/// thread's own Semantics. Diagnostics come in the order of the indices.
LogicalResult
forEachIndex(MLIRContext *context, size_t count,
             function_ref<LogicalResult(size_t, Semantics &)> work);

/// The same for each op in a module of functions; else for `root` itself.
LogicalResult
forEachFunction(Operation *root,
                function_ref<LogicalResult(Operation *, Semantics &)> work);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_BATCHES_H
