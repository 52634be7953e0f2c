//===- HloFuzzer.cpp - HLO text, and the passes on what it reads as -------===//

#include "mhlo_ext/Hlo/HloText.h"
#include "test/fuzz/Harness.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

static std::string write(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream os(text);
  fuzzing::require(succeeded(writeHlo(module, os)), "what was read is written",
                   "");
  return text;
}

void fuzzing::fuzz(StringRef text, MLIRContext &context) {
  (void)isHloText(text);
  OwningOpRef<ModuleOp> module = readHloText(text, context);
  if (!module)
    return;
  std::string first = write(*module);
  OwningOpRef<ModuleOp> again = readHloText(first, context);
  require(bool(again), "written HLO reads back", first);
  std::string second = write(*again);
  require(first == second, "writing is stable", first + second);
  requireMlirRoundTrip(*module);
  tryPasses(*module, text.size());
}
