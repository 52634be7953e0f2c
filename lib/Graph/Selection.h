//===- Selection.h - The part of a graph that is drawn ----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_GRAPH_SELECTION_H
#define MHLO_EXT_LIB_GRAPH_SELECTION_H

#include "lib/Graph/Graph.h"

namespace mlir::mhlo_ext {

struct Selection {
  enum State : uint8_t { Hidden, Shown, Highlighted, LostOperands, LostUsers };

  /// All of the graph.
  explicit Selection(const Graph &graph) : states(graph.nodes.size(), Shown) {}

  /// The nodes within `radius` edges of `centre`.
  static Selection around(const Graph &graph, unsigned centre, unsigned radius);
  /// The nodes on the paths from one to the other, or the `maxNodes` on the
  /// shortest of them. Empty if there is no path.
  static std::optional<Selection> between(const Graph &graph, unsigned from,
                                          unsigned to, unsigned maxNodes);

  /// By node. The callees of a node that is drawn are drawn whole.
  std::vector<State> states;
  /// The one computation to start at; kNone for all that nothing calls.
  unsigned computation = kNone;
  /// What it shows, for a title.
  std::string caption;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_GRAPH_SELECTION_H
