//===- Page.h - One HTML file with the viewer and programs ------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_TRANSFORMS_DUMP_PAGE_H
#define MHLO_EXT_LIB_TRANSFORMS_DUMP_PAGE_H

#include "lib/Transforms/Dump/ProgramData.h"
#include "llvm/Support/JSON.h"

namespace mlir::mhlo_ext {

/// The viewer's bundle; empty if the build had none.
StringRef getBuiltInViewer();

class Page {
public:
  ProgramSummary add(const ShownProgram &program, StringRef file);
  /// Lists a file that could not be read.
  void addFailure(StringRef file, StringRef error);

  llvm::Error write(raw_ostream &os, StringRef viewer) const;

private:
  llvm::json::Array index;
  std::string scripts;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_TRANSFORMS_DUMP_PAGE_H
