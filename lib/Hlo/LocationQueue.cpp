//===- LocationQueue.cpp - Gives values their locations in bulk -----------===//

#include "lib/Hlo/LocationQueue.h"

using namespace mlir;
using namespace mlir::mhlo_ext::hlo;

/// A longer queue would only take more memory.
static constexpr size_t kMaxEntries = 8192;

void LocationQueue::add(Value value, const char *at, StringRef name,
                        Metadata metadata) {
  entries.push_back({value, at, name, metadata, {}, {}});
  if (entries.size() == kMaxEntries)
    flush();
}

void LocationQueue::flush() {
  if (entries.empty())
    return;
  MLIRContext *context = entries.front().value.getLoc().getContext();
  for (Entry &entry : entries)
    if (!entry.name.empty())
      entry.internedName = StringAttr::get(context, entry.name);
  for (Entry &entry : entries)
    entry.position = locate(entry.at);
  for (Entry &entry : entries)
    entry.value.setLoc(
        entry.internedName
            ? entry.metadata.locate(entry.internedName, entry.position)
            : Location(entry.position));
  entries.clear();
}
