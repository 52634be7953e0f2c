//===- DialectInterfaces.cpp - Inlining, aliases and versions -------------===//

#include "mhlo_ext/IR/Dialect.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
struct Inliner final : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  using DialectInlinerInterface::isLegalToInline;

  bool isLegalToInline(Operation *, Region *, bool,
                       IRMapping &) const override {
    return true;
  }
};

/// Each domain of a tuple repeats its sharding and layouts, so without aliases
/// the text would be quadratic in the tuple's size.
struct Aliases final : OpAsmDialectInterface {
  using OpAsmDialectInterface::getAlias;
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute attr, raw_ostream &os) const override {
    constexpr size_t kLongestInline = 4;
    auto sharding = dyn_cast<ShardingAttr>(attr);
    auto array = dyn_cast<ArrayAttr>(attr);
    if (sharding && sharding.getElements().size() > kLongestInline)
      os << "sharding";
    else if (array && array.size() > kLongestInline &&
             isa<LayoutAttr>(array[0]))
      os << "layouts";
    else
      return AliasResult::NoAlias;
    return AliasResult::FinalAlias;
  }
};

struct BytecodeVersion final : BytecodeDialectInterface {
  explicit BytecodeVersion(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(kFormatVersion);
  }

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version > kFormatVersion) {
      reader.emitError() << "the bytecode has format version " << version
                         << ", but this mhlo_ext reads up to "
                         << kFormatVersion;
      return nullptr;
    }
    return std::make_unique<DialectVersion>();
  }
};

/// HLO's buffer, `b(f32[2,3]{0,1})`, is a memref that has its layout.
struct BufferLayout final
    : MemRefLayoutAttrInterface::FallbackModel<BufferLayout> {
  static AffineMap getAffineMap(Attribute attr) {
    auto order = llvm::to_vector(
        llvm::reverse(cast<LayoutAttr>(attr).getMinorToMajor()));
    return order.empty()
               ? AffineMap::get(attr.getContext())
               : AffineMap::getPermutationMap(order, attr.getContext());
  }
  static bool isIdentity(Attribute attr) {
    return cast<LayoutAttr>(attr).isDefault();
  }
  static LogicalResult
  verifyLayout(Attribute attr, ArrayRef<int64_t> shape,
               function_ref<InFlightDiagnostic()> emitError) {
    return mlir::detail::verifyAffineMapAsLayout(getAffineMap(attr), shape,
                                                 emitError);
  }
  static LogicalResult getStridesAndOffset(Attribute attr,
                                           ArrayRef<int64_t> shape,
                                           SmallVectorImpl<int64_t> &strides,
                                           int64_t &offset) {
    return mlir::detail::getAffineMapStridesAndOffset(getAffineMap(attr), shape,
                                                      strides, offset);
  }
};
} // namespace

void MhloExtDialect::registerInterfaces() {
  addInterfaces<Inliner, Aliases, BytecodeVersion>();
  LayoutAttr::attachInterface<BufferLayout>(*getContext());
}
