//===- LocationQueue.h - Gives values their locations in bulk ---*- C++ -*-===//

#ifndef MHLO_EXT_LIB_HLO_LOCATIONQUEUE_H
#define MHLO_EXT_LIB_HLO_LOCATIONQUEUE_H

#include "lib/Hlo/Metadata.h"
#include "mlir/IR/Value.h"

#include <vector>

namespace mlir::mhlo_ext::hlo {

/// Interning names and positions is the largest cost of reading. Done for many
/// instructions at once, it has one of the context's tables in the cache at a
/// time. Whatever may ask for a queued value's location must flush() first.
class LocationQueue {
public:
  explicit LocationQueue(function_ref<Location(const char *)> locate)
      : locate(locate) {}

  /// With no `name`, the location is the bare position of `at`.
  void add(Value value, const char *at, StringRef name, Metadata metadata);
  void flush();

private:
  struct Entry {
    Value value;
    const char *at;
    StringRef name;
    Metadata metadata;
    StringAttr internedName;
    LocationAttr position;
  };

  function_ref<Location(const char *)> locate;
  std::vector<Entry> entries;
};

} // namespace mlir::mhlo_ext::hlo

#endif // MHLO_EXT_LIB_HLO_LOCATIONQUEUE_H
