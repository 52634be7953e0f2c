// Reads HLO, runs the pipeline, and writes HLO. Usage: optimize FILE

#include "mhlo_ext/Hlo/HloText.h"
#include "mhlo_ext/Transforms/Analyses.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

int main(int argc, char **argv) {
  std::string error = "usage: optimize FILE";
  auto file = argc == 2 ? openInputFile(argv[1], &error) : nullptr;
  if (!file) {
    llvm::errs() << error << '\n';
    return 1;
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  MLIRContext context;
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = mhlo_ext::readHlo(sources, &context);

  mhlo_ext::XlaOptimizePassOptions options;
  options.rowMajor = {"dot"};
  auto passes = PassManager::on<ModuleOp>(&context);
  passes.addPass(mhlo_ext::createXlaOptimizePass(options));
  if (!module || failed(passes.run(*module)))
    return 1;
  llvm::errs() << "peak: " << mhlo_ext::measurePeak(*module).value_or(-1)
               << " bytes\n";
  return failed(mhlo_ext::writeHlo(*module, llvm::outs()));
}
