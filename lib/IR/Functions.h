//===- Functions.h - The functions of a module, and who calls whom --------===//

#ifndef MHLO_EXT_LIB_IR_FUNCTIONS_H
#define MHLO_EXT_LIB_IR_FUNCTIONS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::mhlo_ext {

/// The function marked as HLO's ENTRY, else `main`, else the last public one.
func::FuncOp findEntry(ModuleOp module);

/// Visits the symbols that `op` itself names, in any attribute.
void forEachSymbol(Operation *op, function_ref<void(FlatSymbolRefAttr)> visit);

/// The functions in the module's order, but each after those that it names.
/// Fails on a cycle, and on a symbol of an mhlo_ext op that is no function.
/// `visit` sees each symbol that an op within a function names.
FailureOr<SmallVector<func::FuncOp>>
sortCalleesFirst(ModuleOp module,
                 function_ref<void(FlatSymbolRefAttr)> visit = {});

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_IR_FUNCTIONS_H
