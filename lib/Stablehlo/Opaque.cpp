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

static constexpr StringLiteral kOpeners = "<[{(", kClosers = ">]})";

/// Keeps the closers that are due. Returns false if `c` is another.
static bool trackBracket(char c, SmallVectorImpl<char> &due) {
  if (size_t index = kOpeners.find(c); index != StringRef::npos)
    due.push_back(kClosers[index]);
  return !kClosers.contains(c) || (!due.empty() && due.pop_back_val() == c);
}

/// Consumes any one token that these dialects' attributes use.
static bool skipToken(AsmParser &parser) {
  std::string word;
  StringAttr symbol;
  if (!parser.parseOptionalLess() || !parser.parseOptionalLSquare() ||
      !parser.parseOptionalLBrace() || !parser.parseOptionalLParen() ||
      !parser.parseOptionalGreater() || !parser.parseOptionalRSquare() ||
      !parser.parseOptionalRBrace() || !parser.parseOptionalRParen() ||
      !parser.parseOptionalComma() || !parser.parseOptionalEqual() ||
      !parser.parseOptionalColon() || !parser.parseOptionalQuestion() ||
      !parser.parseOptionalArrow() ||
      !parser.parseOptionalKeywordOrString(&word) ||
      !parser.parseOptionalSymbolName(symbol))
    return true;
  // MLIR lets space follow a minus, which would make it two tokens here.
  const char *next = parser.getCurrentLocation().getPointer();
  if (next[0] == '-' && !llvm::isDigit(next[1]))
    return false;
  APInt integer;
  OptionalParseResult parsed = parser.parseOptionalInteger(integer);
  return parsed.has_value() && succeeded(*parsed);
}

/// The source of one token, given all the text up to the next.
static StringRef trimToken(StringRef text) {
  size_t quoted = 0;
  if (size_t open = text.take_front(2).find('"'); open != StringRef::npos)
    for (quoted = open + 1; quoted < text.size() && text[quoted] != '"';)
      quoted += text[quoted] == '\\' ? 2 : 1;
  // To MLIR's lexer, a null character is white space too.
  constexpr StringLiteral kEnds = StringLiteral::withInnerNUL(" \t\r\n/\0");
  return text.take_front(text.find_first_of(kEnds, quoted));
}

ParseResult stand_in::parseBracketedText(AsmParser &parser, char open,
                                         char close, std::string &text) {
  auto position = [&] { return parser.getCurrentLocation().getPointer(); };
  if (*position() != open)
    return parser.emitError(parser.getCurrentLocation())
           << "expected '" << Twine(open) << "'";
  for (SmallVector<char> due;;) {
    const char *start = position();
    char expected = due.empty() ? close : due.back();
    if (*start == '\0' || !skipToken(parser) || !trackBracket(*start, due))
      return parser.emitError(SMLoc::getFromPointer(start))
             << "expected '" << Twine(expected) << "'";
    StringRef source(start, position() - start), token = trimToken(source);
    text += token;
    if (due.empty())
      return success();
    if (token.size() != source.size())
      text += ' ';
  }
}

static bool continuesKeyword(char c) {
  return llvm::isAlnum(c) || StringRef("_$.").contains(c);
}

static bool isKeyword(StringRef text) {
  return !text.empty() &&
         (llvm::isAlpha(text.front()) || text.front() == '_') &&
         llvm::all_of(text, continuesKeyword);
}

static bool consumeRestOfString(StringRef &text) {
  while (!text.consume_front("\"")) {
    if (text.consume_front("\\") && !text.empty() &&
        !StringRef("\"\\nt").contains(text.front()) &&
        !llvm::all_of(text.take_front(2), llvm::isHexDigit))
      return false;
    if (text.empty() || StringRef("\n\v\f").contains(text.front()))
      return false;
    text = text.drop_front();
  }
  return true;
}

/// Takes a name, a string or a number off `text`, if MLIR's lexer would.
static bool consumeAtom(StringRef &text) {
  bool isSymbol = text.consume_front("@");
  if (text.consume_front("\""))
    return consumeRestOfString(text);
  bool isNegative = !isSymbol && text.consume_front("-");
  StringRef word = text.take_while(continuesKeyword);
  text = text.drop_front(word.size());
  return (!isNegative && isKeyword(word)) ||
         (!isSymbol && !word.empty() && llvm::all_of(word, llvm::isDigit));
}

bool stand_in::consumeBracketedText(StringRef &text, char open, char close) {
  if (!text.starts_with(open))
    return false;
  for (SmallVector<char> due; !text.empty();) {
    char c = text.front();
    if (!StringRef("<[{()}]>,=:? \t\r\n").contains(c)) {
      if (!text.consume_front("->") && !consumeAtom(text))
        return false;
      continue;
    }
    text = text.drop_front();
    if (!trackBracket(c, due))
      return false;
    if (due.empty())
      return c == close;
  }
  return false;
}

/// Without a type of its own, an attribute would take the op's when read back.
static void printInFull(OpAsmPrinter &printer, Attribute attr) {
  auto typed = dyn_cast<TypedAttr>(attr);
  printer << attr << (typed && isa<NoneType>(typed.getType()) ? " : none" : "");
}

ParseResult stand_in::parseStripped(OpAsmParser &parser, Attribute &attr,
                                    StringRef name) {
  if (succeeded(parser.parseOptionalLParen()))
    return failure(parser.parseAttribute(attr) || parser.parseRParen());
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
  if (StringRef rest = text.value_or("");
      consumeBracketedText(rest, '<', '>') && rest.trim().empty())
    printer << text->rtrim();
  else // After an operand, a bare `#` would start the number of a result.
    printer << '(' << attr << ')';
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
  std::optional<StringRef> name = matchOpaque(attr, enumeration);
  if (name && name->starts_with(" ") && isKeyword(name->trim()))
    printer << name->trim();
  else
    printInFull(printer, attr);
}
