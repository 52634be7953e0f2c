//===- Dialect.cpp - The dialects, in C -----------------------------------===//

#include "mhlo_ext-c/Dialect.h"

#include "mhlo_ext/IR/Dialect.h"
#include "mhlo_ext/Stablehlo/StandIns.h"
#include "mhlo_ext/Version.h"
#include "mlir/CAPI/Registration.h"

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(MhloExt, mhlo_ext,
                                      mlir::mhlo_ext::MhloExtDialect)

void mlirMhloExtRegisterStandIns(MlirDialectRegistry registry) {
  mlir::mhlo_ext::registerStandIns(*unwrap(registry));
}

MlirStringRef mlirMhloExtGetVersion() {
  return wrap(llvm::StringRef(MHLO_EXT_VERSION));
}
