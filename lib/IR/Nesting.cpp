//===- Nesting.cpp - A limit that MLIR's parser lacks ---------------------===//

#include "lib/IR/Nesting.h"

using namespace mlir;

/// Where the string that opens at `open` ends: at its quote, or with its line.
static size_t findStringEnd(StringRef text, size_t open) {
  size_t end = open + 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end;
}

const char *mhlo_ext::findDeepNesting(StringRef text) {
  unsigned depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    switch (text[i]) {
    case '"':
      i = findStringEnd(text, i);
      break;
    case '/':
      if (text.substr(i).starts_with("//"))
        i = std::min(text.find_first_of("\r\n", i), text.size());
      break;
    case '-':
      i += text.substr(i).starts_with("->");
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      // `<=` and `>=` compare.
      if (!text.substr(i).starts_with("<=") && ++depth > kMaxBracketDepth)
        return text.data() + i;
      break;
    case ')':
    case ']':
    case '}':
    case '>':
      depth -= depth > 0 && !text.substr(i).starts_with(">=");
      break;
    default:
      break;
    }
  }
  return nullptr;
}
