//===- MemoryReport.h - Where the memory goes, as JSON ----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_MEMORY_MEMORYREPORT_H
#define MHLO_EXT_LIB_TRANSFORMS_MEMORY_MEMORYREPORT_H

#include "lib/Solvers/OrderSearch.h"
#include "lib/Transforms/Memory/HeapModel.h"

namespace mlir::mhlo_ext {

/// Reports on `orders`, with the bound that `search` found. The model's ops
/// must still stand in the input's order.
LogicalResult writeMemoryReport(ModuleOp module, StringRef path,
                                const HeapModel &model, ArrayRef<Order> orders,
                                const SearchResult &search);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_MEMORY_MEMORYREPORT_H
