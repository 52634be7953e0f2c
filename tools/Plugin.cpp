//===- Plugin.cpp - The dialects and passes, for the stock mlir-opt -------===//

#include "mhlo_ext/IR/Dialect.h"
#include "mhlo_ext/Stablehlo/StandIns.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mhlo_ext/Version.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

static bool commandNamesOurPass = false;

/// glibc hands a library's constructors the program's arguments.
__attribute__((constructor)) static void scanCommand(int argc, char **argv) {
  for (StringRef argument : ArrayRef(argv, argc))
    commandNamesOurPass |=
        argument.starts_with("-xla-") || argument.starts_with("--xla-");
}

/// mlir-opt lists the passes as flags before it loads any plugin. This replaces
/// the list by one that has ours too, and has --pass-pipeline run what it gets.
/// That costs --run-reproducer and --no-implicit-module, so it is done only for
/// a command that needs it.
static void relistPassFlags() {
  auto &options = llvm::cl::getRegisteredOptions();
  llvm::cl::Option *flags = options.lookup("canonicalize");
  llvm::cl::Option *pipeline = options.lookup("pass-pipeline");
  llvm::cl::Option *alias = options.lookup("p");
  if (!flags || !pipeline || !alias || flags->getNumOccurrences() ||
      pipeline->getNumOccurrences())
    return;
  for (llvm::cl::Option *option : {flags, pipeline, alias})
    option->removeArgument();

  // Never destroyed: the host's options refer to it until the process ends.
  static auto *parser =
      new PassPipelineCLParser("", "Compiler passes to run", "p");
  registerPassPipeline(
      "mhlo-ext-command-line", "The passes that the command names",
      [](OpPassManager &manager, StringRef,
         function_ref<LogicalResult(const Twine &)> onError) {
        manager.setNesting(OpPassManager::Nesting::Implicit);
        return parser->addToPipeline(manager, onError);
      },
      [](function_ref<void(const mlir::detail::PassOptions &)>) {});
  pipeline->addOccurrence(0, "pass-pipeline",
                          "builtin.module(mhlo-ext-command-line)");
}

static void addPasses() {
  // The host may have linked them, or be loading both halves of the plugin.
  if (PassInfo::lookup("xla-domain-isolate"))
    return;
  mhlo_ext::registerMhloExtPasses();
  if (commandNamesOurPass)
    relistPassFlags();
}

static void addDialects(DialectRegistry *registry) {
  if (!registry->getDialectAllocator("mhlo_ext"))
    registry->insert<mhlo_ext::MhloExtDialect>();
  mhlo_ext::registerStandIns(*registry);
  addPasses();
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT DialectPluginLibraryInfo
mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "mhlo_ext", MHLO_EXT_VERSION, addDialects};
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "mhlo_ext", MHLO_EXT_VERSION, addPasses};
}
