//===- Patterns.h - Local rewrites, for any driver --------------*- C++ -*-===//

#ifndef MHLO_EXT_TRANSFORMS_PATTERNS_H
#define MHLO_EXT_TRANSFORMS_PATTERNS_H

namespace mlir {
class RewritePatternSet;
} // namespace mlir

namespace mlir::mhlo_ext {

/// Makes implicit and CHLO broadcasts explicit, as the pass does. Each op gets
/// broadcasts of its own, which CSE can merge.
void populateExpandImplicitBroadcastsPatterns(RewritePatternSet &patterns);

/// Cancels HLO's and StableHLO's tuples against the ops that take them apart,
/// where no sharding or control edge is lost by that.
void populateSimplifyTuplesPatterns(RewritePatternSet &patterns);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_TRANSFORMS_PATTERNS_H
