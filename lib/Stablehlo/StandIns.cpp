//===- StandIns.cpp - Syntax for JAX's dialects ---------------------------===//

#include "mhlo_ext/Stablehlo/StandIns.h"

#include "lib/Stablehlo/StandIn.h"

namespace {
/// A dialect whose ops are all carried in generic form.
class GenericDialect : public mlir::Dialect {
public:
  GenericDialect(llvm::StringRef name, mlir::MLIRContext *context,
                 mlir::TypeID id)
      : Dialect(name, context, id) {
    allowUnknownOperations();
    allowUnknownTypes();
  }

  mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                 mlir::Type type) const override {
    return mlir::mhlo_ext::stand_in::parseOpaqueAttribute(*this, parser, type);
  }
  mlir::Type parseType(mlir::DialectAsmParser &parser) const override {
    return mlir::mhlo_ext::stand_in::parseOpaqueType(*this, parser);
  }
};

struct MhloDialect final : GenericDialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MhloDialect)
  explicit MhloDialect(mlir::MLIRContext *context)
      : GenericDialect(getDialectNamespace(), context,
                       mlir::TypeID::get<MhloDialect>()) {}
  static constexpr llvm::StringLiteral getDialectNamespace() { return "mhlo"; }
};

/// The assertions in StableHLO's test programs.
struct CheckDialect final : GenericDialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckDialect)
  explicit CheckDialect(mlir::MLIRContext *context)
      : GenericDialect(getDialectNamespace(), context,
                       mlir::TypeID::get<CheckDialect>()) {}
  static constexpr llvm::StringLiteral getDialectNamespace() { return "check"; }
};
} // namespace

void mlir::mhlo_ext::registerStandIns(DialectRegistry &registry) {
  // Two dialects of one name would abort the host.
  if (!registry.getDialectAllocator("stablehlo"))
    stand_in::insertStablehlo(registry);
  if (!registry.getDialectAllocator("chlo"))
    stand_in::insertChlo(registry);
  if (!registry.getDialectAllocator("sdy"))
    stand_in::insertSdy(registry);
  if (!registry.getDialectAllocator("mhlo"))
    registry.insert<MhloDialect>();
  if (!registry.getDialectAllocator("check"))
    registry.insert<CheckDialect>();
}
