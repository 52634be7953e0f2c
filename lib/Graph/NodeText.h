//===- NodeText.h - Types, attributes and values, for people to read ------===//

#ifndef MHLO_EXT_LIB_GRAPH_NODETEXT_H
#define MHLO_EXT_LIB_GRAPH_NODETEXT_H

#include "lib/Graph/Graph.h"

namespace mlir::mhlo_ext {

/// `f32`, `s8`, `pred` and so on; MLIR's spelling for a type that HLO lacks.
std::string describeElementType(Type type);

/// `f32[2,3]`, or a tuple of those for several values. With `layouts` it is
/// `f32[2,3]{1,0}` from rank 2 on. It ends soon after `limit` characters.
std::string describeTypes(TypeRange types, size_t limit,
                          std::optional<Attribute> layouts = std::nullopt);

/// The node's `mhlo_ext.layout`; null if all its arrays are row-major.
Attribute getLayouts(const Graph::Node &node, Semantics &semantics);

/// A constant's elements, if it has at most `maxElements`.
std::optional<std::string> describeValue(Operation *op, int64_t maxElements);

/// `name=value` for each attribute but a constant's value, callees, layouts and
/// shardings.
SmallVector<std::string> describeAttributes(Operation *op,
                                            bool withBackendConfig);

/// Of all the node's arrays together; a size without a bound counts as 1.
double countElements(const Graph::Node &node);

/// At most `limit` bytes, ending in `...` if it was longer.
std::string shorten(StringRef text, size_t limit);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_GRAPH_NODETEXT_H
