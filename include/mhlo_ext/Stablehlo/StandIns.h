//===- StandIns.h - Syntax for JAX's dialects -------------------*- C++ -*-===//

#ifndef MHLO_EXT_STABLEHLO_STANDINS_H
#define MHLO_EXT_STABLEHLO_STANDINS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::mhlo_ext {

/// Registers dialects that read and print `stablehlo`, `chlo` and `sdy`, each
/// unless the registry has the real one. So call it last.
void registerStandIns(DialectRegistry &registry);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_STABLEHLO_STANDINS_H
