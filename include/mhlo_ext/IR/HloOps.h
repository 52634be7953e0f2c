//===- HloOps.h - HLO's opcodes as ops --------------------------*- C++ -*-===//

#ifndef MHLO_EXT_IR_HLOOPS_H
#define MHLO_EXT_IR_HLOOPS_H

#include "mhlo_ext/IR/Ops.h"
#include "mlir/IR/SymbolTable.h"

#define GET_OP_CLASSES
#include "mhlo_ext/HloOps.h.inc"

#endif // MHLO_EXT_IR_HLOOPS_H
