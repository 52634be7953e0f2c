//===- GatherShape.h - The shape that a gather gives ------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_IR_GATHERSHAPE_H
#define MHLO_EXT_LIB_IR_GATHERSHAPE_H

#include "mlir/IR/Operation.h"

#include <optional>

namespace mlir::mhlo_ext {

/// Of HLO's or StableHLO's. Empty if an offset dimension is out of range.
std::optional<SmallVector<int64_t>> inferGatherShape(Operation *op);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_IR_GATHERSHAPE_H
