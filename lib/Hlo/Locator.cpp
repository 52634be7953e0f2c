//===- Locator.cpp - The line and column of a place in text ---------------===//

#include "lib/Hlo/Locator.h"

using namespace mlir;
using namespace mlir::mhlo_ext::hlo;

Locator::Locator(const llvm::SourceMgr &sources, MLIRContext *context)
    : sources(sources) {
  const llvm::MemoryBuffer *buffer =
      sources.getMemoryBuffer(sources.getMainFileID());
  file = StringAttr::get(context, buffer->getBufferIdentifier());
  reached = lineStart = buffer->getBufferStart();
}

Location Locator::operator()(const char *at) {
  if (at < lineStart) {
    // Not getLineAndColumn(), which would search a long line for each name.
    const auto &lines = sources.getBufferInfo(sources.getMainFileID());
    unsigned earlier = lines.getLineNumber(at);
    return FileLineColLoc::get(file, earlier,
                               at - lines.getPointerForLineNumber(earlier) + 1);
  }
  while (reached < at) {
    size_t lineEnd = StringRef(reached, at - reached).find('\n');
    if (lineEnd == StringRef::npos) {
      reached = at;
    } else {
      reached = lineStart = reached + lineEnd + 1;
      ++line;
    }
  }
  return FileLineColLoc::get(file, line, at - lineStart + 1);
}
