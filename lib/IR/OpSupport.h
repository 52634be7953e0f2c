//===- OpSupport.h - What all the dialect's ops share -----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_IR_OPSUPPORT_H
#define MHLO_EXT_LIB_IR_OPSUPPORT_H

#include "mlir/IR/OpImplementation.h"

namespace mlir::mhlo_ext {

/// All operands but the control edges, for an op of any dialect.
OperandRange getDataOperands(Operation *op);
MutableArrayRef<OpOperand> getDataUses(Operation *op);
bool isDataUse(OpOperand &use);

/// Whether only HLO has the op: it is of this dialect, and no domain or copy.
bool isHloOnly(Operation *op);

/// Adds the operands of one of this dialect's ops, or reports a wrong count.
LogicalResult addHloOperands(OperationState &state, ValueRange data,
                             ValueRange after,
                             function_ref<InFlightDiagnostic()> emitError);

/// Adds control edges to one of this dialect's ops.
void addControlOperands(Operation *op, ValueRange after);

/// `%a, %b, name = value after(%c) {attributes} : types`.
ParseResult parseHloOp(OpAsmParser &parser, OperationState &state);
void printHloOp(OpAsmPrinter &printer, Operation *op);

/// HLO's spelling of a mnemonic of this dialect or of StableHLO.
std::string getHloOpcode(StringRef mnemonic);

/// The `mhlo.num_partitions` of the module around `op`, or 1.
int64_t getNumPartitions(Operation *op);

/// The `mhlo_ext.layout` of a function's argument or of an op's only result.
Attribute getLayoutAttr(Value value);

/// The part of `loc` that holds an HLO instruction's name; null if none does.
NameLoc getInstructionLoc(Location loc);

/// Empty where the attribute is absent.
ArrayRef<int64_t> getIntegersAttr(Operation *op, StringRef name);
int64_t getIntegerAttr(Operation *op, StringRef name, int64_t absent = 0);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_IR_OPSUPPORT_H
