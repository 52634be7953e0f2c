//===- Colors.h - The colors of XLA's graphs --------------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_GRAPH_COLORS_H
#define MHLO_EXT_LIB_GRAPH_COLORS_H

#include "lib/Graph/Graph.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::mhlo_ext {

struct NodeStyle {
  /// 0xRRGGBB.
  uint32_t fill;
  /// For a node that matters little.
  bool isDashed = false;

  /// DOT's attributes.
  std::string str() const;
};

inline constexpr NodeStyle kDashed = {0xffffff, true},
                           kHighlighted = {0xb71c1c}, kParameter = {0xffe0b2};

NodeStyle getStyleByOp(const Graph &graph, unsigned number);

/// XLA's twelve colors, in order of first appearance, and then others.
class ShardingColors {
public:
  NodeStyle get(ShardingAttr sharding);

  llvm::MapVector<ShardingAttr, uint32_t> fills;

private:
  DenseSet<uint32_t> taken;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_GRAPH_COLORS_H
