//===- TimePass.cpp - Times one run of a pipeline, as xla-ref does --------===//
//
// Prints one line of JSON.
//
//===----------------------------------------------------------------------===//

#include "mhlo_ext/Hlo/HloText.h"
#include "mhlo_ext/IR/Dialect.h"
#include "mhlo_ext/Stablehlo/StandIns.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

#include <chrono>
#include <sys/resource.h>

using namespace mlir;
namespace cl = llvm::cl;

namespace {
/// The least that a pass can do, which shows what the caches alone make of a
/// larger program.
struct WalkPass final : PassWrapper<WalkPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(WalkPass)

  StringRef getArgument() const override { return "walk"; }
  void runOnOperation() override {
    // Often enough to be timed.
    for (unsigned count = 0; count < 20; ++count)
      getOperation()->walk([](Operation *) {});
  }
};
} // namespace

/// Ends the process if `work` fails.
static double time(function_ref<bool()> work) {
  auto start = std::chrono::steady_clock::now();
  if (!work())
    std::_Exit(EXIT_FAILURE);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
      .count();
}

static double timePipeline(StringRef pipeline, ModuleOp module) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  // XLA's figure has no verifier in it either.
  passes.enableVerifier(false);
  bool exists = succeeded(parsePassPipeline(pipeline, passes));
  return time([&] { return exists && succeeded(passes.run(module)); });
}

int main(int argc, char **argv) {
  cl::opt<std::string> path(cl::Positional, cl::Required, cl::desc("FILE"));
  cl::opt<std::string> timed(cl::Positional, cl::desc("PIPELINE"));
  cl::opt<std::string> before(cl::Positional, cl::desc("PIPELINE-BEFORE-IT"));
  cl::opt<bool> threads("all-cores",
                        cl::desc("Use all cores, as XLA does not"));
  cl::ParseCommandLineOptions(argc, argv);
  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(path, &error);
  if (!file) {
    llvm::errs() << error << '\n';
    return EXIT_FAILURE;
  }
  bool isHlo = mhlo_ext::isHloText(file->getBuffer());
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  DialectRegistry registry;
  registry.insert<mhlo_ext::MhloExtDialect, func::FuncDialect>();
  mhlo_ext::registerStandIns(registry);
  PassRegistration<WalkPass>();
  mhlo_ext::registerMhloExtPasses();
  MLIRContext context(registry, threads ? MLIRContext::Threading::ENABLED
                                        : MLIRContext::Threading::DISABLED);
  SourceMgrDiagnosticHandler handler(sources, &context);

  OwningOpRef<ModuleOp> module;
  double parseSeconds = time([&] {
    module = isHlo ? mhlo_ext::readHlo(sources, &context)
                   : parseSourceFile<ModuleOp>(sources, &context);
    return bool(module);
  });
  timePipeline(before, *module);
  double passSeconds = timePipeline(timed, *module);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  llvm::outs() << llvm::json::Object{{"parse_seconds", parseSeconds},
                                     {"pass_seconds", passSeconds},
                                     {"megabytes", usage.ru_maxrss / 1024}}
               << '\n';
  llvm::outs().flush();
  // Taking a large module apart would only make the benchmarks longer.
  std::_Exit(EXIT_SUCCESS);
}
