//===- Target.h - The layouts that a back end demands -----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_LAYOUT_TARGET_H
#define MHLO_EXT_LIB_TRANSFORMS_LAYOUT_TARGET_H

#include "lib/Semantics/Semantics.h"
#include "lib/Solvers/DimensionOrders.h"
#include "mhlo_ext/Transforms/Passes.h"

namespace mlir::mhlo_ext {

struct Target {
  /// Ops that read and write row-major.
  SmallVector<std::string> rowMajor;
  ConvolutionLayout convolution = ConvolutionLayout::Any;

  /// Fails on a name that no op has, which is likely a slip.
  LogicalResult verify(Operation *root) const;

  bool isRowMajor(OperationName op) const;

  /// The orders of a convolution's input, kernel and output.
  std::array<Dimensions, 3> getOrders(const ConvolutionLabels &labels) const;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_LAYOUT_TARGET_H
