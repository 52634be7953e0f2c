//===- HloText.cpp - HLO text, in C ---------------------------------------===//

#include "mhlo_ext-c/HloText.h"

#include "mhlo_ext/Hlo/HloText.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

bool mlirMhloExtIsHloText(MlirStringRef text) {
  return mhlo_ext::isHloText(unwrap(text));
}

MlirModule mlirMhloExtReadHlo(MlirContext context, MlirStringRef text,
                              MlirStringRef fileName) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(unwrap(text), unwrap(fileName),
                                       /*RequiresNullTerminator=*/false),
      SMLoc());
  return wrap(mhlo_ext::readHlo(sources, unwrap(context)).release());
}

MlirLogicalResult mlirMhloExtWriteHlo(MlirModule module,
                                      MlirStringCallback callback,
                                      void *userData) {
  mlir::detail::CallbackOstream os(callback, userData);
  return wrap(mhlo_ext::writeHlo(unwrap(module), os));
}
