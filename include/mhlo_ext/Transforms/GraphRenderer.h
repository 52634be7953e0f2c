//===- GraphRenderer.h - Taking graph dumps ---------------------*- C++ -*-===//

#ifndef MHLO_EXT_TRANSFORMS_GRAPHRENDERER_H
#define MHLO_EXT_TRANSFORMS_GRAPHRENDERER_H

#include "mhlo_ext/Transforms/Passes.h"

#include <functional>
#include <string>

namespace mlir::mhlo_ext {

/// Gets the text of a dump, and returns where the user can see it. It may be
/// called from several threads, but by one at a time.
using GraphRenderer =
    std::function<FailureOr<std::string>(StringRef text, GraphFormat format)>;

/// From now on, xla-graph-dump without a `path` hands its dumps to `renderer`,
/// and reports what that returns as a remark. An empty one undoes this.
void registerGraphRenderer(GraphRenderer renderer);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_TRANSFORMS_GRAPHRENDERER_H
