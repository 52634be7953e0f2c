//===- Files.cpp - The driver's input and output --------------------------===//

#include "tools/common/Files.h"

#include "lib/IR/Nesting.h"
#include "lib/IR/SavedText.h"
#include "mhlo_ext/Hlo/HloText.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "tools/common/ForeignFiles.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
namespace fs = llvm::sys::fs;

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

static LogicalResult writeTo(llvm::raw_fd_ostream &os, StringRef path,
                             function_ref<LogicalResult(raw_ostream &)> write) {
  LogicalResult result = write(os);
  os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return error ? report("write", path, error.message()) : result;
}

LogicalResult
mhlo_ext::writeOutput(StringRef path,
                      function_ref<LogicalResult(raw_ostream &)> write) {
  if (path == "-")
    return writeTo(llvm::outs(), "<stdout>", write);
  fs::file_status status;
  bool exists = !fs::status(path, status);
  if (exists && !fs::is_regular_file(status)) {
    std::error_code error;
    llvm::raw_fd_ostream os(path, error);
    return error ? report("write", path, error.message())
                 : writeTo(os, path, write);
  }

  // Beside the file that any link leads to, so that the link stays one.
  SmallString<128> target(path);
  if (exists)
    if (std::error_code error = fs::real_path(path, target))
      return report("write", path, error.message());
  llvm::Expected<fs::TempFile> temporary =
      fs::TempFile::create(target + ".%%%%%%.tmp");
  if (!temporary)
    return report("write", path, toString(temporary.takeError()));
  llvm::raw_fd_ostream os(temporary->FD, /*shouldClose=*/false);
  if (failed(writeTo(os, path, write))) {
    consumeError(temporary->discard());
    return failure();
  }
  if (exists)
    if (std::error_code error =
            fs::setPermissions(temporary->FD, status.permissions()))
      llvm::WithColor::warning()
          << "'" << path << "' loses its permissions: " << error.message()
          << '\n';
  if (llvm::Error error = temporary->keep(target))
    return report("write", path, toString(std::move(error)));
  return success();
}

OwningOpRef<ModuleOp>
mhlo_ext::readModule(const std::shared_ptr<llvm::SourceMgr> &sources,
                     MLIRContext &context) {
  if (isHloText(
          sources->getMemoryBuffer(sources->getMainFileID())->getBuffer()))
    return readHlo(*sources, &context);
  return parseSourceFile<ModuleOp>(sources, ParserConfig(&context));
}
