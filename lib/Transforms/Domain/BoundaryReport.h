//===- BoundaryReport.h - Where data changes its sharding -------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_DOMAIN_BOUNDARYREPORT_H
#define MHLO_EXT_LIB_TRANSFORMS_DOMAIN_BOUNDARYREPORT_H

#include "lib/Semantics/Semantics.h"

namespace mlir::mhlo_ext {

/// Writes, as JSON, each sharding domain that has a sharding on both sides.
LogicalResult writeBoundaryReport(Operation *root, StringRef path,
                                  Semantics &semantics);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_DOMAIN_BOUNDARYREPORT_H
