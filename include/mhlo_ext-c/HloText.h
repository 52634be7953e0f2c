//===- HloText.h - HLO text, in and out ---------------------------*- C -*-===//

#ifndef MHLO_EXT_C_HLOTEXT_H
#define MHLO_EXT_C_HLOTEXT_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Whether `text` starts like an HLO module, and not like MLIR.
MLIR_CAPI_EXPORTED bool mlirMhloExtIsHloText(MlirStringRef text);

/// Reads and verifies a module, whose locations are in `fileName`. After an
/// error, which goes to the context's diagnostics, the result is null.
MLIR_CAPI_EXPORTED MlirModule mlirMhloExtReadHlo(MlirContext context,
                                                 MlirStringRef text,
                                                 MlirStringRef fileName);

/// Hands the text to `callback`, in any number of pieces; after an error, in
/// none.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirMhloExtWriteHlo(
    MlirModule module, MlirStringCallback callback, void *userData);

#ifdef __cplusplus
}
#endif

#endif // MHLO_EXT_C_HLOTEXT_H
