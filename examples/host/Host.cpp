// A tool that has a `stablehlo` dialect of its own, and takes plugins.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

#include "HostDialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "HostAttrs.h.inc"
#define GET_OP_CLASSES
#include "Host.h.inc"

#include "HostDialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "HostAttrs.cpp.inc"
#define GET_OP_CLASSES
#include "Host.cpp.inc"

void host::HostDialect::initialize() {
  addAttributes<DotAttr>();
  addOperations<
#define GET_OP_LIST
#include "Host.cpp.inc"
      >();
}

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<host::HostDialect, mlir::func::FuncDialect>();
  mlir::registerTransformsPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "host-opt", registry));
}
