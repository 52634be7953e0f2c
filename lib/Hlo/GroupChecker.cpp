//===- GroupChecker.cpp - Whether a collective's groups fit it ------------===//

#include "lib/Hlo/GroupChecker.h"

#include "lib/IR/AttrNames.h"
#include "lib/IR/CheckSupport.h"
#include "lib/IR/DeviceOrder.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using namespace mlir::mhlo_ext::hlo;

FailureOr<int64_t> GroupChecker::readGroupSize(Operation *op, StringRef text) {
  auto emitError = [&] {
    return std::move(op->emitError() << "replica_groups: ");
  };
  auto onError = [&](const char *) { return emitError(); };
  TextCursor cursor(text, onError);
  ReplicaGroups groups;
  if (parseReplicaGroups(cursor, groups) || cursor.expectEnd())
    return failure();
  SmallVector<int64_t> ids;
  bool areAlike = !groups.empty();
  for (ArrayRef<int64_t> group : groups) {
    llvm::append_range(ids, group);
    areAlike &= group.size() == groups.front().size();
  }
  if (checkDeviceIds(ids, emitError))
    return failure();
  if (int64_t largest = ids.empty() ? -1 : *llvm::max_element(ids);
      largest >= static_cast<int64_t>(ids.size()))
    return emitError() << "they have " << ids.size()
                       << " devices, but name device " << largest;
  return areAlike ? static_cast<int64_t>(groups.front().size()) : 0;
}

LogicalResult GroupChecker::check(Operation *op) {
  auto verbatim = dyn_cast_if_present<DictionaryAttr>(
      op->getDiscardableAttr(kVerbatimAttrName));
  auto text = verbatim ? verbatim.getAs<StringAttr>("replica_groups") : nullptr;
  if (!text ||
      !(text.getValue().starts_with("{") || text.getValue().starts_with("[")))
    return success();
  auto [known, isNew] = groupSizes.try_emplace(text);
  if (isNew) {
    FailureOr<int64_t> size = readGroupSize(op, text);
    if (failed(size))
      return failure();
    known->second = *size;
  }

  bool gathers = op->hasAttr("all_gather_dim");
  if (known->second == 0 || op->getNumOperands() == 0 ||
      !(gathers || op->hasAttr("scatter_dimension")))
    return success();
  uint64_t dimension =
      getIntegerAttr(op, gathers ? "all_gather_dim" : "scatter_dimension");
  ArrayRef<int64_t> part = getShape(op->getOperand(0)),
                    whole = getShape(op->getResult(0));
  if (!gathers)
    std::swap(part, whole);
  if (dimension >= std::min(part.size(), whole.size()) ||
      part[dimension] <= 0 || whole[dimension] < 0 ||
      llvm::checkedMul(part[dimension], known->second) == whole[dimension])
    return success();
  return op->emitError() << "replica_groups: each has " << known->second
                         << " devices, but dimension " << dimension
                         << " has size " << whole[dimension] << " in all and "
                         << part[dimension] << " on each";
}
