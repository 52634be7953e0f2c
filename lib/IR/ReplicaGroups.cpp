//===- ReplicaGroups.cpp - The devices that take part in a collective -----===//

#include "lib/IR/ReplicaGroups.h"

#include "lib/IR/DeviceOrder.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

static void cutIntoGroups(const DeviceOrder &devices, int64_t groupSize,
                          ReplicaGroups &groups) {
  for (int64_t position : llvm::seq(devices.size())) {
    if (position % groupSize == 0)
      groups.emplace_back();
    groups.back().push_back(devices[position]);
  }
}

/// `[4,2]`, and perhaps `T(1,0)`.
static ParseResult parseIota(TextCursor &cursor, DeviceOrder &devices) {
  const char *start = cursor.position();
  SmallVector<int64_t> shape, permutation;
  if (cursor.parseIntegers('[', ']', shape))
    return failure();
  if (!cursor.consume('T'))
    permutation = llvm::to_vector(llvm::seq<int64_t>(shape.size()));
  else if (cursor.parseIntegers('(', ')', permutation))
    return failure();
  if (!countDevices(shape) || permutation.size() != shape.size() ||
      !isPermutationVector(permutation))
    return cursor.emitError(start)
           << "an iota needs at most " << kMaxDevices
           << " devices, and a permutation of its dimensions";
  devices = DeviceOrder::iota(shape, permutation);
  return success();
}

static ParseResult parseIotaGroups(TextCursor &cursor, ReplicaGroups &groups) {
  const char *start = cursor.position();
  SmallVector<int64_t> counts;
  DeviceOrder devices;
  if (cursor.parseIntegers('[', ']', counts) || cursor.expect("<=") ||
      parseIota(cursor, devices))
    return failure();
  if (counts.size() != 2)
    return cursor.emitError(start)
           << "expected a number of groups, and their size";
  if (countDevices(counts) != devices.size())
    return cursor.emitError(start) << counts[0] << " groups of " << counts[1]
                                   << " do not match the iota, which has "
                                   << devices.size() << " devices";
  cutIntoGroups(devices, counts[1], groups);
  return success();
}

/// A group is the devices that differ only along the listed axes.
static ParseResult parseMeshGroups(TextCursor &cursor, ReplicaGroups &groups) {
  const char *start = cursor.position();
  SmallVector<std::string> names;
  SmallVector<int64_t> sizes, listed;
  if (cursor.parseList('[', ']',
                       [&] {
                         return failure(
                             cursor.parseString(names.emplace_back()) ||
                             cursor.expect('=') ||
                             cursor.parseInteger(sizes.emplace_back()));
                       }) ||
      cursor.parseList('{', '}', [&]() -> ParseResult {
        const char *at = cursor.position();
        std::string name;
        if (cursor.parseString(name))
          return failure();
        int64_t axis = llvm::find(names, name) - names.begin();
        if (!llvm::is_contained(names, name) ||
            llvm::is_contained(listed, axis))
          return cursor.emitError(at)
                 << "'" << name << "' is no further axis of the mesh";
        listed.push_back(axis);
        return success();
      }))
    return failure();
  if (!countDevices(sizes))
    return cursor.emitError(start)
           << "the mesh has no devices, or more than " << kMaxDevices;
  auto order = llvm::to_vector(llvm::seq<int64_t>(sizes.size()));
  llvm::erase_if(
      order, [&](int64_t axis) { return llvm::is_contained(listed, axis); });
  order.append(listed);
  int64_t groupSize = 1;
  for (int64_t axis : listed)
    groupSize *= sizes[axis];
  cutIntoGroups(DeviceOrder::iota(sizes, order), groupSize, groups);
  return success();
}

ParseResult mhlo_ext::parseReplicaGroups(TextCursor &cursor,
                                         ReplicaGroups &groups) {
  if (cursor.peek() == '[')
    return parseIotaGroups(cursor, groups);
  if (cursor.consumeWord("mesh"))
    return parseMeshGroups(cursor, groups);
  return cursor.parseList('{', '}', [&] {
    return cursor.parseIntegers('{', '}', groups.emplace_back());
  });
}
