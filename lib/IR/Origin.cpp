//===- Origin.cpp - What a location says of its op ------------------------===//

#include "lib/IR/Origin.h"

#include "lib/IR/OpSupport.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

// An HLO instruction is at "name"(position), or with metadata at
// "name"(fused[position, "op_name"(source)]). JAX's ops are at
// "op_name"(source).
Origin::Origin(Location loc) : source(loc) {
  NameLoc named = getInstructionLoc(loc);
  if (!named)
    return;
  auto fused = dyn_cast<FusedLoc>(named.getChildLoc());
  if (fused && !fused.getLocations().empty())
    fields = dyn_cast_if_present<DictionaryAttr>(fused.getMetadata());
  if (fields || isa<FileLineColRange>(named.getChildLoc())) {
    name = named.getName();
    named = fields ? dyn_cast<NameLoc>(fused.getLocations().back()) : nullptr;
  }
  if (!named)
    return;
  opName = named.getName();
  if (named.findInstanceOf<FileLineColRange>())
    source = named.getChildLoc();
}
