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
    for (unsigned item : list)
      items.push_back(item);
    starts.push_back(items.size());
  }

  void reserve(size_t numLists, size_t numItems) {
    starts.reserve(numLists + 1);
    items.reserve(numItems);
  }

  unsigned size() const { return starts.size() - 1; }

  llvm::ArrayRef<unsigned> operator[](unsigned index) const {
    return {items.data() + starts[index], items.data() + starts[index + 1]};
  }

  /// For each of `count` items, the lists that hold it, in order.
  Lists invert(size_t count) const {
    Lists inverse;
    inverse.starts.resize(count + 2);
    inverse.items.resize(items.size());
    for (unsigned item : items)
      ++inverse.starts[item + 2];
    std::partial_sum(inverse.starts.begin(), inverse.starts.end(),
                     inverse.starts.begin());
    for (unsigned list = 0; list < size(); ++list)
      for (unsigned item : (*this)[list])
        inverse.items[inverse.starts[item + 1]++] = list;
    inverse.starts.pop_back();
    return inverse;
  }

private:
  std::vector<unsigned> starts = {0}, items;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_LISTS_H
