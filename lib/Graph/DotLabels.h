//===- DotLabels.h - The text of a node in DOT ------------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_GRAPH_DOTLABELS_H
#define MHLO_EXT_LIB_GRAPH_DOTLABELS_H

#include "lib/Graph/Dot.h"

namespace mlir::mhlo_ext {

/// For a label in DOT's HTML-like form.
std::string escapeForLabel(StringRef text);

/// `add` for a computation that only adds its two scalar parameters, and so on.
std::optional<std::string> nameTrivialComputation(const Graph &graph,
                                                  unsigned number);

/// A constant's value or else its name, with its shape.
std::string describeConstant(const Graph::Node &node);

/// The escaped lines of a node, but for its inlined operands. `total` is the
/// profile's time of its computation.
SmallVector<std::string> getLabelLines(const Graph &graph, unsigned number,
                                       const DotOptions &options, double total,
                                       Semantics &semantics);

/// What the profile has for the node; 0 if nothing.
double getTime(const Graph::Node &node, const DotOptions &options);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_GRAPH_DOTLABELS_H
