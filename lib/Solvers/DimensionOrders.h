//===- DimensionOrders.h - Layouts as permutations --------------*- C++ -*-===//
//
// An order lists an array's dimensions from minor to major.
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_LIB_SOLVERS_DIMENSIONORDERS_H
#define MHLO_EXT_LIB_SOLVERS_DIMENSIONORDERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"

#include <optional>
#include <vector>

namespace mlir::mhlo_ext {

using Dimensions = llvm::SmallVector<int64_t, 6>;

/// Gives each distinct order a number.
class OrderTable {
public:
  unsigned intern(llvm::ArrayRef<int64_t> order);
  unsigned getRowMajor(size_t rank);
  llvm::ArrayRef<int64_t> operator[](unsigned id) const { return orders[id]; }

private:
  llvm::BumpPtrAllocator storage;
  std::vector<llvm::ArrayRef<int64_t>> orders;
  llvm::DenseMap<llvm::ArrayRef<int64_t>, unsigned> ids;
};

/// Whether both put the elements of `shape` at the same addresses.
bool isSamePhysicalOrder(llvm::ArrayRef<int64_t> shape,
                         llvm::ArrayRef<int64_t> a, llvm::ArrayRef<int64_t> b);

/// The operand's order under which a transpose to `result` moves nothing.
Dimensions getTransposeOperandOrder(llvm::ArrayRef<int64_t> permutation,
                                    llvm::ArrayRef<int64_t> result);

/// The order that `result` gives the dimensions `mapped`, by their position in
/// that list: the one that a broadcast wants of its operand. With a transpose's
/// permutation and its operand's order, it is the result's order.
Dimensions restrictOrder(llvm::ArrayRef<int64_t> mapped,
                         llvm::ArrayRef<int64_t> result);

/// An order of `to` under which reshaping `from`, in `order`, moves nothing.
/// Both shapes are static and have as many elements.
std::optional<Dimensions> alignReshape(llvm::ArrayRef<int64_t> from,
                                       llvm::ArrayRef<int64_t> order,
                                       llvm::ArrayRef<int64_t> to);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_DIMENSIONORDERS_H
