//===- Shardings.h - Shardings, and where they put an array -------*- C -*-===//

#ifndef MHLO_EXT_C_SHARDINGS_H
#define MHLO_EXT_C_SHARDINGS_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Gives one attribute for a sharding in any form. Each thread needs its own.
// NOLINTNEXTLINE(modernize-use-using)
typedef struct MlirMhloExtShardingReader {
  void *ptr;
} MlirMhloExtShardingReader;

/// Checks every sharding under `root`. After an error, `ptr` is null.
MLIR_CAPI_EXPORTED MlirMhloExtShardingReader
mlirMhloExtShardingReaderCreate(MlirOperation root);
MLIR_CAPI_EXPORTED void
mlirMhloExtShardingReaderDestroy(MlirMhloExtShardingReader reader);

/// Null if the value has no sharding.
MLIR_CAPI_EXPORTED MlirAttribute
mlirMhloExtShardingReaderGet(MlirMhloExtShardingReader reader, MlirValue value);

/// What a function declares of one of its results; null if nothing.
MLIR_CAPI_EXPORTED MlirAttribute mlirMhloExtShardingReaderGetResult(
    MlirMhloExtShardingReader reader, MlirOperation function, intptr_t index);

MLIR_CAPI_EXPORTED bool mlirAttributeIsAMhloExtSharding(MlirAttribute attr);

/// Reads XLA's syntax; null after an error.
MLIR_CAPI_EXPORTED MlirAttribute mlirMhloExtShardingParse(MlirContext context,
                                                          MlirStringRef text);

/// Writes XLA's syntax.
MLIR_CAPI_EXPORTED void mlirMhloExtShardingPrint(MlirAttribute sharding,
                                                 MlirStringCallback callback,
                                                 void *userData);

// In the rest, each array has `rank` entries. They fail, and write nothing,
// unless `sharding` is that of one array of this rank.

/// Into how many parts each dimension is cut.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirMhloExtShardingGetTileCounts(
    MlirAttribute sharding, intptr_t rank, int64_t *counts);

/// The shape that each device allocates.
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirMhloExtShardingGetShardShape(MlirAttribute sharding, intptr_t rank,
                                 const int64_t *shape, int64_t *shard);

/// Which part of each dimension the device holds, and the elements that this
/// covers. Also fails if it holds none.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirMhloExtShardingGetTileOfDevice(
    MlirAttribute sharding, intptr_t rank, const int64_t *shape, int64_t device,
    int64_t *index, int64_t *offsets, int64_t *sizes);

/// Writes up to `capacity` of the devices that hold a tile, in rising order,
/// and returns how many there are; -1 on failure. `numDevices` is for the
/// shardings that name no device.
MLIR_CAPI_EXPORTED intptr_t mlirMhloExtShardingGetDevicesOfTile(
    MlirAttribute sharding, intptr_t rank, const int64_t *index,
    int64_t numDevices, intptr_t capacity, int64_t *devices);

#ifdef __cplusplus
}
#endif

#endif // MHLO_EXT_C_SHARDINGS_H
