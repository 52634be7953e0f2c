//===- Dialect.h - The dialect, its types and attributes --------*- C++ -*-===//

#ifndef MHLO_EXT_IR_DIALECT_H
#define MHLO_EXT_IR_DIALECT_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/TypeRange.h"

#include <optional>
#include <string>

namespace mlir::mhlo_ext {
namespace detail {
struct ShardingLeaf;
} // namespace detail

/// On an op, argument or result: a ShardingAttr.
inline constexpr StringLiteral kShardingAttrName = "mhlo_ext.sharding";

/// On an op, argument or result: a LayoutAttr, or an array with one for each
/// leaf where there are several. Absent means row-major.
inline constexpr StringLiteral kLayoutAttrName = "mhlo_ext.layout";

/// The newest version of the dialect's text and bytecode.
inline constexpr int64_t kFormatVersion = 1;
} // namespace mlir::mhlo_ext

#include "mhlo_ext/Dialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "mhlo_ext/Types.h.inc"

#define GET_ATTRDEF_CLASSES
#include "mhlo_ext/Attributes.h.inc"

#endif // MHLO_EXT_IR_DIALECT_H
