//===- ValueLayouts.h - Where a value's layouts are kept --------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_LAYOUT_VALUELAYOUTS_H
#define MHLO_EXT_LIB_TRANSFORMS_LAYOUT_VALUELAYOUTS_H

#include "lib/Semantics/Semantics.h"

namespace mlir::mhlo_ext {

/// The layouts of one value's leaves, as `mhlo_ext.layout` would hold them.
Attribute getLayouts(Value value, Semantics &semantics);

/// Sets `mhlo_ext.layout`, or removes it if `layouts` is null.
void setLayouts(Operation *op, Attribute layouts);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_LAYOUT_VALUELAYOUTS_H
