//===- Shardy.h - Reads and writes Shardy's shardings -----------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SEMANTICS_SHARDY_H
#define MHLO_EXT_LIB_SEMANTICS_SHARDY_H

#include "lib/IR/MeshSharding.h"
#include "lib/Semantics/Permutation.h"
#include "mhlo_ext/IR/Dialect.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::mhlo_ext {

inline constexpr StringLiteral kShardyAttrName = "sdy.sharding";

/// Finds the Shardy attribute that holds the shardings of an op's results, of a
/// region's arguments, or of the operands that become them. Null if none does.
Attribute findShardyResults(Operation *op);
Attribute findShardyArguments(Operation *op);

/// Reorders the dimensions in that attribute of an op without a region, and
/// keeps all else that it says, such as priorities.
void permuteShardyResults(Operation *op, ArrayRef<Axes> axes);

class Shardy {
public:
  explicit Shardy(SymbolTableCollection &symbols) : symbols(symbols) {}

  /// The sharding of each value that `attr` describes, as seen by ops that are
  /// directly inside `parent`.
  FailureOr<ArrayRef<ShardingAttr>>
  read(Attribute attr, Operation *parent,
       function_ref<InFlightDiagnostic()> emitError);

  /// Whether it has met the sharding, and so can spell it.
  bool knows(ShardingAttr sharding) const {
    return spellings.contains(sharding);
  }
  /// Looks for a spelling over the meshes of the module around `op`.
  bool learn(ShardingAttr sharding, Operation *op);
  /// Learns to spell `remapped`, which is `known` after remapDimensions().
  void learnRemapped(ShardingAttr known, ArrayRef<int64_t> sources,
                     ShardingAttr remapped);

  /// The attribute for an op whose results have `shardings`, or for an
  /// argument.
  Attribute write(ArrayRef<ShardingAttr> shardings, TypeRange types,
                  bool perValue);

private:
  struct Spelling {
    /// `@name` or `mesh<...>`.
    std::string mesh;
    MeshSharding sharding;
  };

  ParseResult parseOne(TextCursor &cursor, Operation *parent,
                       ArrayRef<MeshAxis> manualAxes,
                       SmallVectorImpl<ShardingAttr> &results);
  ParseResult parseMesh(TextCursor &cursor, Operation *parent, Mesh &mesh);

  SymbolTableCollection &symbols;
  /// By the attribute, and the manual computation or module that it is in.
  DenseMap<std::pair<Attribute, Operation *>, SmallVector<ShardingAttr, 0>>
      known;
  DenseMap<ShardingAttr, Spelling> spellings;
  DenseMap<Operation *, SmallVector<std::pair<std::string, Mesh>, 0>> meshes;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SEMANTICS_SHARDY_H
