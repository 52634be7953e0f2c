//===- ListTiles.cpp - Prints what the sharding API answers ---------------===//
//
// Reads MLIR on standard input. For each argument and result of each function
// it prints a line of JSON, which the oracle tests compare with JAX's answers.
//
//===----------------------------------------------------------------------===//

#include "mhlo_ext/IR/Tiles.h"
#include "mhlo_ext/Semantics/ShardingReader.h"
#include "mhlo_ext/Stablehlo/StandIns.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
namespace json = llvm::json;

static void describe(ShardingAttr sharding, Type type, int64_t numDevices) {
  ArrayRef<int64_t> shape = cast<ShapedType>(type).getShape();
  json::Array tiles;
  for (int64_t device : llvm::seq(numDevices)) {
    std::optional<Tile> tile = getTileOfDevice(sharding, shape, device);
    tiles.push_back(
        tile ? json::Value(json::Object{
                   {"index", json::Array(tile->index)},
                   {"offsets", json::Array(tile->offsets)},
                   {"sizes", json::Array(tile->sizes)},
                   {"holders", json::Array(getDevicesOfTile(
                                   sharding, tile->index, numDevices))}})
             : nullptr);
  }
  llvm::outs() << json::Object{{"sharding", sharding.str()},
                               {"shard_shape",
                                json::Array(getShardShape(sharding, shape))},
                               {"tiles", std::move(tiles)}}
               << '\n';
}

int main() {
  DialectRegistry registry;
  registry.insert<func::FuncDialect, MhloExtDialect>();
  registerStandIns(registry);
  MLIRContext context(registry);
  auto module = parseSourceFile<ModuleOp>("-", ParserConfig(&context));
  if (!module)
    return 1;
  FailureOr<ShardingReader> reader = ShardingReader::create(*module);
  if (failed(reader))
    return 1;
  module->walk([&](func::FuncOp function) {
    int64_t numDevices = function->getParentOp()
                             ->getAttrOfType<IntegerAttr>("mhlo.num_partitions")
                             .getInt();
    for (BlockArgument argument : function.getArguments())
      describe(reader->get(argument), argument.getType(), numDevices);
    for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
      describe(reader->getResult(function, index), type, numDevices);
  });
  return 0;
}
