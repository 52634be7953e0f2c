//===- Main.cpp - mhlo-ext-opt: mlir-opt that also speaks HLO -------------===//

#include "mhlo_ext/Hlo/HloText.h"
#include "mhlo_ext/Stablehlo/StandIns.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/InitAllPasses.h"
#include "tools/common/Files.h"
#include "tools/common/Setup.h"
#include "tools/opt/HloPipeline.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

/// Sets one of MLIR's own flags, unless the command does.
static void setDefault(StringRef flag, StringRef value) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(flag);
  if (option && option->getNumOccurrences() == 0)
    option->addOccurrence(0, flag, value);
}

int main(int argc, char **argv) {
  llvm::InitLLVM initialization(argc, argv);
  llvm::cl::opt<bool> emitHlo("emit-hlo",
                              llvm::cl::desc("Write HLO text, not MLIR"));

  DialectRegistry registry;
  setUpTool(registry);
  registerAllPasses();
  registerMhloExtPasses();
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "mhlo-ext-opt: runs MLIR passes on MLIR or HLO text\n",
      registry);
  // After the flags, which may load a plugin with the real dialects.
  registerStandIns(registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (emitHlo && config.shouldEmitBytecode()) {
    llvm::WithColor::error()
        << "--emit-hlo and --emit-bytecode exclude each other\n";
    return EXIT_FAILURE;
  }
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(MlirOptMain(
        llvm::outs(), llvm::MemoryBuffer::getMemBuffer(""), registry, config));

  std::unique_ptr<llvm::MemoryBuffer> input = readInput(inputPath);
  if (!input)
    return EXIT_FAILURE;
  bool isHlo = isHloText(input->getBuffer());
  // HLO's names and metadata are locations, so those must not be left out.
  if (isHlo || input->getBuffer().contains("mhlo_ext.version"))
    setDefault("mlir-print-debuginfo", "true");
  // The source line says more than the op in generic form.
  setDefault("mlir-print-op-on-diagnostic", "false");

  return asMainReturnCode(writeOutput(outputPath, [&](raw_ostream &os) {
    return isHlo || emitHlo
               ? runWithHlo(os, std::move(input), registry, config, emitHlo)
               : MlirOptMain(os, std::move(input), registry, config);
  }));
}
