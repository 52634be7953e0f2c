//===- Dialect.h - The dialects -----------------------------------*- C -*-===//

#ifndef MHLO_EXT_C_DIALECT_H
#define MHLO_EXT_C_DIALECT_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(MhloExt, mhlo_ext);

/// Registers dialects that read and print `stablehlo`, `chlo` and `sdy`, each
/// unless the registry has the real one. So call it last.
MLIR_CAPI_EXPORTED void
mlirMhloExtRegisterStandIns(MlirDialectRegistry registry);

/// Of the library that is linked, such as "0.1.0".
MLIR_CAPI_EXPORTED MlirStringRef mlirMhloExtGetVersion(void);

#ifdef __cplusplus
}
#endif

#endif // MHLO_EXT_C_DIALECT_H
