//===- Tiles.h - Where a sharding puts an array -----------------*- C++ -*-===//
//
// A sharding cuts each dimension into equal parts, of which the last may be
// short or empty. One that is not tiled has a single tile, the whole array.
// Each function takes the sharding of one array, not of a tuple, and a shape or
// index of the rank that ShardingAttr::verifyFor() accepts.
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_IR_TILES_H
#define MHLO_EXT_IR_TILES_H

#include "mhlo_ext/IR/Dialect.h"

namespace mlir::mhlo_ext {

struct Tile {
  /// Which part of each dimension it is.
  SmallVector<int64_t> index;
  /// The elements that it covers; dynamic where a dynamic dimension is cut.
  SmallVector<int64_t> offsets, sizes;
};

/// Into how many parts each dimension is cut.
SmallVector<int64_t> getTileCounts(ShardingAttr sharding, int64_t rank);

/// The shape that each device allocates: that of the first tile.
SmallVector<int64_t> getShardShape(ShardingAttr sharding,
                                   ArrayRef<int64_t> shape);

Tile getTile(ShardingAttr sharding, ArrayRef<int64_t> shape,
             ArrayRef<int64_t> index);

/// Empty if the device holds none.
std::optional<Tile> getTileOfDevice(ShardingAttr sharding,
                                    ArrayRef<int64_t> shape, int64_t device);

/// In rising order; none if there is no such tile. `numDevices` is needed for
/// the shardings that name no device, such as `{replicated}`.
SmallVector<int64_t> getDevicesOfTile(ShardingAttr sharding,
                                      ArrayRef<int64_t> index,
                                      int64_t numDevices);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_IR_TILES_H
