//===- Lists.h - Many lists of indices in one array -------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SOLVERS_LISTS_H
#define MHLO_EXT_LIB_SOLVERS_LISTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>
#include <vector>

namespace mlir::mhlo_ext {

/// Stands for no index.
inline constexpr unsigned kNone = ~0U;

class Lists {
public:
  Lists() = default;

  /// List i holds, in order, the second of each pair whose first is i.
  Lists(size_t count, llvm::ArrayRef<std::pair<unsigned, unsigned>> pairs)
      : starts(count + 2), items(pairs.size()) {
    for (auto [list, item] : pairs)
      ++starts[list + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (auto [list, item] : pairs)
      items[starts[list + 1]++] = item;
    starts.pop_back();
  }

  void append(llvm::ArrayRef<unsigned> list) {
    llvm::append_range(items, list);
    starts.push_back(items.size());
  }

  unsigned size() const { return starts.size() - 1; }

  llvm::ArrayRef<unsigned> operator[](unsigned index) const {
    return {items.data() + starts[index], items.data() + starts[index + 1]};
  }

  /// For each of `count` items, the lists that hold it, in order.
  Lists invert(size_t count) const {
    std::vector<std::pair<unsigned, unsigned>> pairs;
    pairs.reserve(items.size());
    for (unsigned list = 0; list < size(); ++list)
      for (unsigned item : (*this)[list])
        pairs.emplace_back(item, list);
    return Lists(count, pairs);
  }

private:
  std::vector<unsigned> starts = {0}, items;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_LISTS_H
