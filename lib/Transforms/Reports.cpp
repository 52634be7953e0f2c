//===- Reports.cpp - What the passes' JSON reports share ------------------===//

#include "lib/Transforms/Reports.h"

#include "lib/IR/OpSupport.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
namespace json = llvm::json;

LogicalResult
mhlo_ext::writeReport(Operation *root, StringRef path, int64_t version,
                      function_ref<void(json::OStream &)> writeFields) {
  // Run on each function, a pass would overwrite its own report.
  if (root->getParentOp())
    return emitError(root->getLoc())
           << "to write a report, the pass must run on the whole module";
  llvm::Error error = llvm::writeToOutput(path, [&](raw_ostream &os) {
    json::OStream stream(os, /*IndentSize=*/2);
    stream.object([&] {
      stream.attribute("version", version);
      writeFields(stream);
    });
    os << '\n';
    return llvm::Error::success();
  });
  if (!error)
    return success();
  return emitError(root->getLoc())
         << "cannot write the report " << toString(std::move(error));
}

std::string mhlo_ext::toUtf8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

json::Value mhlo_ext::toJson(Location loc) {
  json::Object fields;
  NameLoc named = getInstructionLoc(loc);
  Location source = loc;
  if (named) {
    // An HLO instruction is at "name"(position), or with metadata at
    // "name"(fused[position, "op_name"(source)]). JAX's ops are at
    // "op_name"(source).
    auto fused = dyn_cast<FusedLoc>(named.getChildLoc());
    bool hasMetadata = fused && !fused.getLocations().empty() &&
                       isa_and_present<DictionaryAttr>(fused.getMetadata());
    if (hasMetadata || isa<FileLineColRange>(named.getChildLoc())) {
      fields["name"] = toUtf8(named.getName());
      named = hasMetadata ? dyn_cast<NameLoc>(fused.getLocations().back())
                          : nullptr;
    }
  }
  if (named && !named.getName().empty())
    fields["op_name"] = toUtf8(named.getName());
  if (named && named.findInstanceOf<FileLineColRange>())
    source = named;
  if (auto position = source->findInstanceOf<FileLineColRange>()) {
    fields["file"] = toUtf8(position.getFilename());
    fields["line"] = position.getStartLine();
    fields["column"] = position.getStartColumn();
  }
  return fields;
}

json::Value mhlo_ext::toJson(Type type) {
  std::string text;
  llvm::raw_string_ostream os(text);
  type.print(os);
  return text;
}

json::Value mhlo_ext::toCount(double amount) {
  if (std::abs(amount) < 0x1p63)
    return std::llround(amount);
  return amount;
}
