//===- Opaque.cpp - Attributes and types that stay text -------------------===//

#include "lib/Stablehlo/Opaque.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

Attribute stand_in::parseOpaqueAttribute(const Dialect &dialect,
                                         DialectAsmParser &parser, Type) {
  return makeOpaque(dialect.getContext(), dialect.getNamespace(),
                    parser.getFullSymbolSpec());
}

Type stand_in::parseOpaqueType(const Dialect &dialect,
                               DialectAsmParser &parser) {
  return OpaqueType::get(
      StringAttr::get(dialect.getContext(), dialect.getNamespace()),
      parser.getFullSymbolSpec());
}

Attribute stand_in::makeOpaque(MLIRContext *context, StringRef dialect,
                               const Twine &data) {
  return OpaqueAttr::get(StringAttr::get(context, dialect), data.str(),
                         NoneType::get(context));
}

std::optional<StringRef> stand_in::matchOpaque(Attribute attr,
                                               StringRef prefix) {
  auto opaque = dyn_cast_if_present<OpaqueAttr>(attr);
  StringRef data = opaque ? opaque.getAttrData() : StringRef();
  if (!opaque || !data.consume_front(prefix))
    return std::nullopt;
  return data;
}

/// Consumes any one token that these dialects' attributes use, and says how it
/// changes the depth of brackets.
static std::optional<int> skipToken(AsmParser &parser) {
  if (!parser.parseOptionalLess() || !parser.parseOptionalLSquare() ||
      !parser.parseOptionalLBrace() || !parser.parseOptionalLParen())
    return 1;
  if (!parser.parseOptionalGreater() || !parser.parseOptionalRSquare() ||
      !parser.parseOptionalRBrace() || !parser.parseOptionalRParen())
    return -1;
  std::string word;
  StringAttr symbol;
  APInt integer;
  if (!parser.parseOptionalComma() || !parser.parseOptionalEqual() ||
      !parser.parseOptionalColon() || !parser.parseOptionalQuestion() ||
      !parser.parseOptionalKeywordOrString(&word) ||
      !parser.parseOptionalSymbolName(symbol))
    return 0;
  OptionalParseResult parsed = parser.parseOptionalInteger(integer);
  if (parsed.has_value() && succeeded(*parsed))
    return 0;
  return std::nullopt;
}

/// The source of one token, given all the text up to the next.
static StringRef trimToken(StringRef text) {
  size_t quoted = 0;
  if (size_t open = text.take_front(2).find('"'); open != StringRef::npos)
    for (quoted = open + 1; quoted < text.size() && text[quoted] != '"';)
      quoted += text[quoted] == '\\' ? 2 : 1;
  return text.take_front(text.find_first_of(" \t\r\n/", quoted));
}

ParseResult stand_in::parseBracketedText(AsmParser &parser, char open,
                                         char close, std::string &text) {
  auto position = [&] { return parser.getCurrentLocation().getPointer(); };
  if (*position() != open)
    return parser.emitError(parser.getCurrentLocation())
           << "expected '" << Twine(open) << "'";
  for (int depth = 0;;) {
    const char *start = position();
    std::optional<int> change = skipToken(parser);
    if (!change || (depth + *change == 0 && *start != close))
      return parser.emitError(SMLoc::getFromPointer(start))
             << "expected '" << Twine(close) << "'";
    StringRef source(start, position() - start), token = trimToken(source);
    text += token;
    depth += *change;
    if (depth == 0)
      return success();
    if (token.size() != source.size())
      text += ' ';
  }
}

ParseResult stand_in::parseStripped(OpAsmParser &parser, Attribute &attr,
                                    StringRef name) {
  if (*parser.getCurrentLocation().getPointer() != '<')
    return parser.parseAttribute(attr);
  std::string text;
  if (parseBracketedText(parser, '<', '>', text))
    return failure();
  auto [dialect, mnemonic] = name.split('.');
  attr = makeOpaque(parser.getContext(), dialect, mnemonic + text);
  return success();
}

void stand_in::printStripped(OpAsmPrinter &printer, Operation *, Attribute attr,
                             StringRef name) {
  std::optional<StringRef> text = matchOpaque(attr, name.split('.').second);
  if (text && text->starts_with("<"))
    printer << *text;
  else
    printer << attr;
}

ParseResult stand_in::parseCase(OpAsmParser &parser, Attribute &attr,
                                StringRef enumeration) {
  StringRef name;
  if (parser.parseOptionalKeyword(&name))
    return parser.parseAttribute(attr);
  attr = makeOpaque(parser.getContext(), "stablehlo", enumeration + " " + name);
  return success();
}

void stand_in::printCase(OpAsmPrinter &printer, Operation *, Attribute attr,
                         StringRef enumeration) {
  if (std::optional<StringRef> name = matchOpaque(attr, enumeration))
    printer << name->trim();
  else
    printer << attr;
}
