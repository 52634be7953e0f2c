//===- HloPipeline.cpp - Runs passes with HLO text on either side ---------===//
//
// MlirOptMain() has no hook for another format, so this follows its steps.
//
//===----------------------------------------------------------------------===//

#include "tools/opt/HloPipeline.h"

#include "mhlo_ext/Hlo/HloText.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Tools/ParseUtilities.h"
#include "tools/common/Files.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
struct Job {
  DialectRegistry &registry;
  const MlirOptMainConfig &config;
  bool emitHlo;

  LogicalResult run(std::unique_ptr<llvm::MemoryBuffer> input,
                    raw_ostream &os) const;
  LogicalResult process(const std::shared_ptr<llvm::SourceMgr> &sources,
                        MLIRContext &context, raw_ostream &os) const;
  LogicalResult runPasses(OwningOpRef<ModuleOp> &module,
                          TimingScope &timing) const;
  LogicalResult runInMlirOpt(OwningOpRef<ModuleOp> &module) const;
  LogicalResult write(ModuleOp module, raw_ostream &os) const;
};
} // namespace

/// For the flags that only MlirOptMain() implements: the module goes there and
/// back as bytecode, which is slower.
LogicalResult Job::runInMlirOpt(OwningOpRef<ModuleOp> &module) const {
  std::string before, after;
  llvm::raw_string_ostream beforeStream(before), afterStream(after);
  MlirOptMainConfig inner = config;
  inner.emitBytecode(true).splitInputFile("").verifyDiagnostics(
      SourceMgrDiagnosticVerifierHandler::Level::None);
  if (failed(writeBytecodeToFile(*module, beforeStream)) ||
      failed(MlirOptMain(afterStream,
                         llvm::MemoryBuffer::getMemBufferCopy(before), registry,
                         inner)))
    return failure();
  module =
      parseSourceString<ModuleOp>(after, ParserConfig(module->getContext()));
  return success(module.get() != nullptr);
}

LogicalResult Job::runPasses(OwningOpRef<ModuleOp> &module,
                             TimingScope &timing) const {
  if (config.shouldVerifyRoundtrip() || config.shouldEmitRemarks() ||
      !config.getIrdlFile().empty() || !config.getReproducerFilename().empty())
    return runInMlirOpt(module);
  PassManager passes(module.get()->getName(), PassManager::Nesting::Implicit);
  passes.enableVerifier(config.shouldVerifyPasses());
  if (failed(applyPassManagerCLOptions(passes)))
    return failure();
  passes.enableTiming(timing);
  if (failed(config.setupPassPipeline(passes)))
    return failure();
  return passes.run(*module);
}

LogicalResult Job::write(ModuleOp module, raw_ostream &os) const {
  if (emitHlo)
    return writeHlo(module, os);
  if (config.shouldEmitBytecode()) {
    BytecodeWriterConfig bytecode;
    if (std::optional<int64_t> version = config.bytecodeVersionToEmit())
      bytecode.setDesiredBytecodeVersion(*version);
    return writeBytecodeToFile(module, os, bytecode);
  }
  module.print(os);
  os << '\n';
  return success();
}

LogicalResult Job::process(const std::shared_ptr<llvm::SourceMgr> &sources,
                           MLIRContext &context, raw_ostream &os) const {
  DefaultTimingManager timer;
  applyDefaultTimingManagerCLOptions(timer);
  TimingScope timing = timer.getRootScope();

  TimingScope reading = timing.nest("Parser");
  OwningOpRef<ModuleOp> module = readModule(sources, context);
  reading.stop();
  if (!module || failed(runPasses(module, timing)))
    return failure();
  TimingScope writing = timing.nest("Output");
  return write(*module, os);
}

LogicalResult Job::run(std::unique_ptr<llvm::MemoryBuffer> input,
                       raw_ostream &os) const {
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(std::move(input), SMLoc());
  MLIRContext context(registry);
  context.allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());
  tracing::InstallDebugHandler debugHandler(context, config.getDebugConfig());
  if (!config.shouldVerifyDiagnostics()) {
    SourceMgrDiagnosticHandler handler(*sources, &context);
    return process(sources, context, os);
  }
  context.printOpOnDiagnostic(false);
  SourceMgrDiagnosticVerifierHandler handler(*sources, &context,
                                             config.verifyDiagnosticsLevel());
  // Failure is what such a test expects.
  (void)process(sources, context, os);
  return handler.verify();
}

LogicalResult mhlo_ext::runWithHlo(raw_ostream &os,
                                   std::unique_ptr<llvm::MemoryBuffer> input,
                                   DialectRegistry &registry,
                                   const MlirOptMainConfig &config,
                                   bool emitHlo) {
  Job job{registry, config, emitHlo};
  return splitAndProcessBuffer(
      std::move(input),
      [&](std::unique_ptr<llvm::MemoryBuffer> part, raw_ostream &partOutput) {
        return job.run(std::move(part), partOutput);
      },
      os, config.inputSplitMarker(), config.outputSplitMarker());
}
