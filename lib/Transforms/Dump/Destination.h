//===- Destination.h - Where a dump goes ------------------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_DUMP_DESTINATION_H
#define MHLO_EXT_LIB_TRANSFORMS_DUMP_DESTINATION_H

#include "mhlo_ext/Transforms/GraphRenderer.h"

namespace mlir::mhlo_ext {

/// Fails unless there is a path that suits `root`, or a renderer.
LogicalResult checkDestination(Operation *root, StringRef path);

/// To a file, to a new file in a directory that is named after `name`, or with
/// no path to the renderer.
LogicalResult deliverDump(Operation *root, StringRef path, StringRef name,
                          GraphFormat format,
                          function_ref<void(raw_ostream &)> write);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_DUMP_DESTINATION_H
