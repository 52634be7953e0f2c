//===- ArrayOpInterface.h - What a host's own ops mean ----------*- C++ -*-===//

#ifndef MHLO_EXT_SEMANTICS_ARRAYOPINTERFACE_H
#define MHLO_EXT_SEMANTICS_ARRAYOPINTERFACE_H

#include "mhlo_ext/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"

namespace mlir::mhlo_ext {

enum class LayoutRelation : uint8_t {
  /// All layouts stay as they are, or as the op demands.
  Fixed,
  /// Any will do.
  Free,
  /// The results, and each operand of their rank, are laid out alike.
  Same,
  /// Same, for an op that treats each element alone. So its result may
  /// overwrite an operand, and its dimensions may be permuted.
  Elementwise,
  // These have one operand and one result, and are free in some layouts.
  Transpose,
  Reshape,
  Broadcast,
};

} // namespace mlir::mhlo_ext

#include "mhlo_ext/ArrayOpInterface.h.inc"

#endif // MHLO_EXT_SEMANTICS_ARRAYOPINTERFACE_H
