//===- OutputFile.cpp - Writing a file without losing the old one ---------===//

#include "lib/IR/OutputFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
namespace fs = llvm::sys::fs;

static std::error_code
writeTo(llvm::raw_fd_ostream &os,
        function_ref<LogicalResult(raw_ostream &)> write) {
  LogicalResult result = write(os);
  os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return error || succeeded(result)
             ? error
             : std::make_error_code(std::errc::operation_canceled);
}

std::error_code
mhlo_ext::writeOutputFile(StringRef path,
                          function_ref<LogicalResult(raw_ostream &)> write) {
  if (path == "-")
    return writeTo(llvm::outs(), write);
  fs::file_status status;
  bool exists = !fs::status(path, status);
  if (exists && !fs::is_regular_file(status)) {
    std::error_code error;
    llvm::raw_fd_ostream os(path, error);
    return error ? error : writeTo(os, write);
  }

  // Beside the file that any link leads to, so that the link stays one.
  SmallString<128> target(path);
  if (exists)
    if (std::error_code error = fs::real_path(path, target))
      return error;
  llvm::Expected<fs::TempFile> temporary =
      fs::TempFile::create(target + ".%%%%%%.tmp");
  if (!temporary)
    return errorToErrorCode(temporary.takeError());
  llvm::raw_fd_ostream os(temporary->FD, /*shouldClose=*/false);
  if (std::error_code error = writeTo(os, write)) {
    consumeError(temporary->discard());
    return error;
  }
  if (exists)
    if (std::error_code error =
            fs::setPermissions(temporary->FD, status.permissions()))
      llvm::WithColor::warning()
          << "'" << path << "' loses its permissions: " << error.message()
          << '\n';
  return errorToErrorCode(temporary->keep(target));
}
