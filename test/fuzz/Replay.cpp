//===- Replay.cpp - Runs a fuzz target on files, without libFuzzer --------===//

#include "test/fuzz/Harness.h"
#include "llvm/Support/MemoryBuffer.h"

int main(int argc, char **argv) {
  for (const char *path : llvm::ArrayRef(argv, argc).drop_front()) {
    llvm::errs() << path << '\n';
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
      return EXIT_FAILURE;
    llvm::StringRef bytes = (*file)->getBuffer();
    LLVMFuzzerTestOneInput(bytes.bytes_begin(), bytes.size());
  }
  return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
