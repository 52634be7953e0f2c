//===- StandIn.h - What the generated dialects need -------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_STABLEHLO_STANDIN_H
#define MHLO_EXT_LIB_STABLEHLO_STANDIN_H

#include "lib/IR/OpChecks.h"
#include "lib/Stablehlo/Opaque.h"
#include "lib/Stablehlo/TypeSyntax.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

namespace mlir::mhlo_ext::stand_in {

/// Lets upstream's `-inline` move the dialect's ops, and move others into its
/// regions.
struct AlwaysInline final : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  using DialectInlinerInterface::isLegalToInline;

  bool isLegalToInline(Operation *, Region *, bool,
                       IRMapping &) const override {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override {
    return true;
  }
};

void insertChlo(DialectRegistry &registry);
void insertSdy(DialectRegistry &registry);
void insertStablehlo(DialectRegistry &registry);

} // namespace mlir::mhlo_ext::stand_in

#endif // MHLO_EXT_LIB_STABLEHLO_STANDIN_H
