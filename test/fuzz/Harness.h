//===- Harness.h - What the fuzz targets share ------------------*- C++ -*-===//

#ifndef MHLO_EXT_TEST_FUZZ_HARNESS_H
#define MHLO_EXT_TEST_FUZZ_HARNESS_H

#include "mlir/IR/BuiltinOps.h"

/// libFuzzer's entry point, which each target defines through fuzz().
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

namespace mlir::mhlo_ext::fuzzing {

/// Each target defines this. `text` ends in a null character.
void fuzz(StringRef text, MLIRContext &context);

/// Ends the process unless `holds`, and shows `evidence` and the last error.
void require(bool holds, StringRef claim, StringRef evidence);

OwningOpRef<ModuleOp> readHloText(StringRef text, MLIRContext &context);

/// Requires that the module reads back from its text, and prints the same.
void requireMlirRoundTrip(ModuleOp module);

/// Runs `pipeline` on a copy. It may fail, but must not crash.
void tryPipeline(ModuleOp module, StringRef pipeline);

/// Tries one of several pipelines, which between them have every pass.
void tryPasses(ModuleOp module, uint64_t choice);

} // namespace mlir::mhlo_ext::fuzzing

#endif // MHLO_EXT_TEST_FUZZ_HARNESS_H
