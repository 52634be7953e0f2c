//===- GraphDef.h - A graph as TensorFlow's GraphDef, in text ---*- C++ -*-===//

#ifndef MHLO_EXT_LIB_GRAPH_GRAPHDEF_H
#define MHLO_EXT_LIB_GRAPH_GRAPHDEF_H

#include "lib/Graph/Graph.h"

namespace mlir::mhlo_ext {

/// With `deviceScopes`, the name of a node on device N starts with `devN/`.
void writeGraphDef(raw_ostream &os, const Graph &graph, bool deviceScopes,
                   Semantics &semantics);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_GRAPH_GRAPHDEF_H
