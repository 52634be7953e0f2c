//===- Main.cpp - mhlo-ext-lsp-server: the dialects, for editors ----------===//

#include "mhlo_ext/Stablehlo/StandIns.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "tools/common/Setup.h"

#include <cstdlib>

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::mhlo_ext::setUpTool(registry);
  mlir::mhlo_ext::registerStandIns(registry);
  return llvm::succeeded(mlir::MlirLspServerMain(argc, argv, registry))
             ? EXIT_SUCCESS
             : EXIT_FAILURE;
}
