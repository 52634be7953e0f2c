//===- MemoryReport.h - Where the memory goes, as JSON ----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_MEMORY_MEMORYREPORT_H
#define MHLO_EXT_LIB_TRANSFORMS_MEMORY_MEMORYREPORT_H

#include "lib/Solvers/OrderSearch.h"
#include "lib/Transforms/Memory/HeapModel.h"

namespace mlir::mhlo_ext {

/// Reports on the orders and the bound in `search`. The model's ops
/// must still stand in the input's order.
LogicalResult writeMemoryReport(ModuleOp module, StringRef path,
                                const HeapModel &model,
                                ArrayRef<Lists> predecessors,
                                const SearchResult &search);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_MEMORY_MEMORYREPORT_H
