//===- LayoutSearch.h - The layouts that move the fewest bytes --*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_LAYOUTSEARCH_H
#define MHLO_EXT_LIB_SOLVERS_LAYOUTSEARCH_H

#include "lib/Solvers/LayoutProblem.h"

namespace mlir::mhlo_ext {

/// An order for each slot. They move no more bytes than `start`, which must be
/// legal, and within that as few as it finds when each move counts by its runs.
std::vector<unsigned> searchLayouts(LayoutProblem &problem,
                                    llvm::ArrayRef<unsigned> start);

/// No legal orders move fewer bytes. The better `orders` are, the closer it is.
int64_t boundMovedBytes(LayoutProblem &problem,
                        llvm::ArrayRef<unsigned> orders);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_LAYOUTSEARCH_H
