//===- JsonFile.cpp - Reading the JSON that users write -------------------===//

#include "lib/Transforms/JsonFile.h"

#include "lib/IR/SavedText.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
namespace json = llvm::json;

constexpr size_t kMaxNesting = 16;

llvm::Expected<std::string> mhlo_ext::readTextFile(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  std::string storage;
  return decodeSavedText((*file)->getBuffer(), storage).str();
}

static bool isShallow(StringRef text) {
  size_t depth = 0;
  bool isQuoted = false;
  for (size_t at = 0; at < text.size() && depth <= kMaxNesting; ++at) {
    char c = text[at];
    at += isQuoted && c == '\\';
    isQuoted ^= c == '"';
    depth += !isQuoted && (c == '[' || c == '{');
    depth -= !isQuoted && depth > 0 && (c == ']' || c == '}');
  }
  return depth <= kMaxNesting;
}

llvm::Expected<json::Value> mhlo_ext::parseJson(StringRef text) {
  if (!isShallow(text))
    return llvm::createStringError("it is nested more than " +
                                   Twine(kMaxNesting) + " deep");
  return json::parse(text);
}

SmallVector<StringRef> mhlo_ext::getSortedKeys(const json::Object &object) {
  auto keys = llvm::to_vector_of<StringRef>(llvm::make_first_range(object));
  llvm::sort(keys);
  return keys;
}
