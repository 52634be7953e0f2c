// Reads HLO, reorders it, and prints it with its report of memory.

#include "mhlo_ext-c/HloText.h"
#include "mhlo_ext-c/Passes.h"
#include "mhlo_ext-c/Reports.h"
#include "mlir-c/Pass.h"

#include <stdio.h>

static const char kProgram[] = "ENTRY main {"
                               "  x = f32[] parameter(0)"
                               "  a = f32[1000] broadcast(x)"
                               "  b = f32[1000] broadcast(x)"
                               "  c = f32[1] slice(a), slice={[0:1]}"
                               "  d = f32[1] slice(b), slice={[1:2]}"
                               "  ROOT e = f32[1] add(c, d)"
                               "}";

static void print(MlirStringRef text, void *file) {
  fwrite(text.data, 1, text.length, file);
}

static bool reorder(MlirContext context, MlirModule module) {
  MlirPassManager passes = mlirPassManagerCreate(context);
  mlirPassManagerAddOwnedPass(passes, mlirCreateMhloExtXlaMemorySchedulePass());
  MlirLogicalResult result =
      mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module));
  mlirPassManagerDestroy(passes);
  return mlirLogicalResultIsSuccess(result);
}

int main(void) {
  MlirContext context = mlirContextCreate();
  MlirModule module =
      mlirMhloExtReadHlo(context, mlirStringRefCreateFromCString(kProgram),
                         mlirStringRefCreateFromCString("main.hlo"));
  if (mlirModuleIsNull(module))
    return 1;
  bool worked =
      reorder(context, module) &&
      mlirLogicalResultIsSuccess(mlirMhloExtWriteHlo(module, print, stdout)) &&
      mlirLogicalResultIsSuccess(
          mlirMhloExtPrintMemoryReport(module, print, stdout));
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return !worked;
}
