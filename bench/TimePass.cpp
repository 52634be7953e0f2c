//===- TimePass.cpp - Times one run of a pipeline, as xla-ref does --------===//
//
// Usage: time-pass FILE PIPELINE. Prints one line of JSON.
//
//===----------------------------------------------------------------------===//

#include "mhlo_ext/Hlo/HloText.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

#include <chrono>

using namespace mlir;

static double time(function_ref<void()> work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
      .count();
}

int main(int argc, char **argv) {
  std::string error = "usage: time-pass FILE PIPELINE";
  std::unique_ptr<llvm::MemoryBuffer> file =
      argc == 3 ? openInputFile(argv[1], &error) : nullptr;
  if (!file) {
    llvm::errs() << error << '\n';
    return 1;
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  // One thread, as XLA has.
  MLIRContext context(MLIRContext::Threading::DISABLED);
  SourceMgrDiagnosticHandler handler(sources, &context);
  mhlo_ext::registerMhloExtPasses();
  auto passes = PassManager::on<ModuleOp>(&context);
  // XLA's figure has no verifier in it either.
  passes.enableVerifier(false);
  if (failed(parsePassPipeline(argv[2], passes)))
    return 1;

  OwningOpRef<ModuleOp> module;
  bool ran = false;
  double parseSeconds =
      time([&] { module = mhlo_ext::readHlo(sources, &context); });
  double passSeconds =
      time([&] { ran = module && succeeded(passes.run(*module)); });
  if (!ran)
    return 1;
  llvm::outs() << llvm::json::Object{{"parse_seconds", parseSeconds},
                                     {"pass_seconds", passSeconds}}
               << '\n';
  return 0;
}
