//===- Dot.h - A graph as Graphviz DOT --------------------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_GRAPH_DOT_H
#define MHLO_EXT_LIB_GRAPH_DOT_H

#include "lib/Graph/Selection.h"

namespace mlir::mhlo_ext {

struct DotOptions {
  std::string title;
  bool colorsByShardings = false, showsMetadata = false, showsIds = false,
       showsBackendConfig = false, expandsFusions = true;
  /// The time of each op, by its name or its name in the framework.
  llvm::StringMap<double> profile = {};
};

void writeDot(raw_ostream &os, const Graph &graph, const Selection &selection,
              const DotOptions &options, Semantics &semantics);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_GRAPH_DOT_H
