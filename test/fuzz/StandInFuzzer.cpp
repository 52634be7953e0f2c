//===- StandInFuzzer.cpp - StableHLO, CHLO and Shardy, and the passes -----===//

#include "lib/IR/Nesting.h"
#include "mlir/Parser/Parser.h"
#include "test/fuzz/Harness.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

void fuzzing::fuzz(StringRef text, MLIRContext &context) {
  // The reader of bytecode is MLIR's alone.
  if (text.starts_with("ML\xEFR") || findDeepNesting(text))
    return;
  auto module = parseSourceString<ModuleOp>(text, ParserConfig(&context));
  if (!module)
    return;
  requireMlirRoundTrip(*module);
  tryPasses(*module, text.size());
}
