//===- Files.cpp - The driver's input and output --------------------------===//

#include "tools/common/Files.h"

#include "lib/IR/Nesting.h"
#include "lib/IR/OutputFile.h"
#include "lib/IR/SavedText.h"
#include "mhlo_ext/Hlo/HloText.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "tools/common/ForeignFiles.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

static LogicalResult report(StringRef verb, StringRef path,
                            const Twine &reason) {
  llvm::WithColor::error() << "cannot " << verb << " '" << path
                           << "': " << reason << '\n';
  return failure();
}

static LogicalResult checkNesting(StringRef text, StringRef file) {
  std::optional<mhlo_ext::DeepNesting> deep = mhlo_ext::findDeepNesting(text);
  if (!deep)
    return success();
  StringRef before = text.take_front(deep->offset);
  std::string place = (file + ":" + Twine(before.count('\n') + 1) + ":" +
                       Twine(before.size() - before.rfind('\n')))
                          .str();
  llvm::WithColor::error(llvm::errs(), place) << deep->message << '\n';
  return failure();
}

std::unique_ptr<llvm::MemoryBuffer> mhlo_ext::readInput(StringRef path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file) {
    (void)report("read", path, file.getError().message());
    return nullptr;
  }
  std::string converted;
  StringRef bytes = (*file)->getBuffer(),
            text = decodeSavedText(bytes, converted);
  if (llvm::hasUTF16ByteOrderMark(ArrayRef(text.data(), text.size()))) {
    (void)report("read", path, "it starts like UTF-16, but is not");
    return nullptr;
  }
  if (StringRef reason = explainForeignFile(text); !reason.empty()) {
    (void)report("read", path, reason);
    return nullptr;
  }
  if (!isHloText(text) && !isBytecode(llvm::MemoryBufferRef(text, path)) &&
      failed(checkNesting(text, (*file)->getBufferIdentifier())))
    return nullptr;
  if (text.data() == bytes.data())
    return std::move(*file);
  return llvm::MemoryBuffer::getMemBufferCopy(text,
                                              (*file)->getBufferIdentifier());
}

LogicalResult
mhlo_ext::writeOutput(StringRef path,
                      function_ref<LogicalResult(raw_ostream &)> write) {
  std::error_code error = writeOutputFile(path, write);
  if (!error || error == std::errc::operation_canceled)
    return failure(bool(error));
  return report("write", path == "-" ? "<stdout>" : path, error.message());
}

OwningOpRef<ModuleOp>
mhlo_ext::readModule(const std::shared_ptr<llvm::SourceMgr> &sources,
                     MLIRContext &context) {
  if (isHloText(
          sources->getMemoryBuffer(sources->getMainFileID())->getBuffer()))
    return readHlo(*sources, &context);
  return parseSourceFile<ModuleOp>(sources, ParserConfig(&context));
}
