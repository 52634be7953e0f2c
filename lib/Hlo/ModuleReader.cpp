//===- ModuleReader.cpp - Reads an HLO module -----------------------------===//

#include "mhlo_ext/Hlo/HloText.h"

#include "lib/Hlo/ComputationReader.h"
#include "lib/Hlo/Locator.h"
#include "lib/IR/AttrNames.h"
#include "lib/IR/CheckSupport.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using namespace mlir::mhlo_ext::hlo;

namespace {
class ModuleReader {
public:
  ModuleReader(TextCursor &cursor, function_ref<Location(const char *)> locate,
               ModuleOp module)
      : cursor(cursor), locate(locate), module(module), builder(module),
        shapes(cursor, module.getContext()),
        attributes(cursor, shapes, module.getContext()),
        frames(module.getContext()) {}

  ParseResult parse();

private:
  ParseResult parseHeader();
  ParseResult parseHeaderAttribute(StringRef key);
  ParseResult parseEntryLayout();
  FailureOr<func::FuncOp> parseComputations();
  LogicalResult applyEntryLayout(func::FuncOp entry);

  TextCursor &cursor;
  function_ref<Location(const char *)> locate;
  ModuleOp module;
  Builder builder;
  ShapeReader shapes;
  AttributeReader attributes;
  FrameReader frames;

  Attributes header;
  const char *entryLayoutStart = nullptr, *aliasesStart = nullptr;
  SmallVector<Shape> entryParameters;
  Shape entryResult;
};
} // namespace

ParseResult ModuleReader::parseEntryLayout() {
  entryLayoutStart = cursor.position();
  return failure(
      cursor.expect('{') ||
      cursor.parseList(
          '(', ')',
          [&] { return shapes.parse(entryParameters.emplace_back()); }) ||
      cursor.expect("->") || shapes.parse(entryResult) || cursor.expect('}'));
}

ParseResult ModuleReader::parseHeaderAttribute(StringRef key) {
  const char *start = cursor.position();
  if (key == "entry_computation_layout")
    return parseEntryLayout();
  if (key == "is_scheduled") {
    bool isScheduled = false;
    if (attributes.parseBoolean(isScheduled))
      return failure();
    if (isScheduled)
      header.structured.append(kScheduledAttrName, builder.getUnitAttr());
    return success();
  }
  if (key == "input_output_alias") {
    aliasesStart = start;
    Attribute aliases;
    if (attributes.parseAliases(aliases))
      return failure();
    header.structured.append(kAliasesAttrName, aliases);
    return success();
  }
  if (key != "num_partitions" && key != "replica_count")
    return attributes.parseVerbatim(key, header);
  int64_t count = 0;
  if (cursor.parseInteger(count))
    return failure();
  if (count < 1 || !llvm::isInt<32>(count))
    return cursor.emitError(start) << key << " cannot be " << count;
  header.structured.append(key == "num_partitions" ? kPartitionsAttrName
                                                   : kReplicasAttrName,
                           builder.getI32IntegerAttr(count));
  return success();
}

ParseResult ModuleReader::parseHeader() {
  if (!cursor.consumeWord("HloModule"))
    return success();
  StringRef name;
  if (parseName(cursor, name))
    return failure();
  module.setName(name);
  // Old dumps put a colon after the name.
  cursor.consume(':');
  return failure(attributes.parseEach([&](StringRef key) {
    return parseHeaderAttribute(key);
  }) || frames.parse(cursor));
}

FailureOr<func::FuncOp> ModuleReader::parseComputations() {
  ComputationReader reader(cursor, shapes, attributes, frames, locate,
                           module.getContext());
  attributes.parseInlineComputation = [&]() -> FailureOr<StringAttr> {
    FailureOr<func::FuncOp> function = reader.parseInline();
    if (failed(function))
      return failure();
    return function->getNameAttr();
  };
  func::FuncOp entry, last;
  do {
    const char *start = cursor.position();
    bool isEntry = cursor.consumeWord("ENTRY");
    if (isEntry && entry)
      return cursor.emitError(start) << "the module has a second ENTRY";
    FailureOr<func::FuncOp> computation = reader.parse(module);
    if (failed(computation))
      return failure();
    last = *computation;
    if (isEntry)
      entry = last;
  } while (!cursor.atEnd());
  return entry ? entry : last;
}

LogicalResult ModuleReader::applyEntryLayout(func::FuncOp entry) {
  auto emitError = [&] {
    return cursor.emitError(entryLayoutStart) << "entry_computation_layout ";
  };
  if (entryParameters.size() != entry.getNumArguments())
    return emitError() << "has " << entryParameters.size()
                       << " parameters, but the entry has "
                       << entry.getNumArguments();
  for (auto [index, declared, argument] :
       llvm::enumerate(entryParameters, entry.getArguments())) {
    if (!typesFit(declared.type, argument.getType()))
      return emitError() << "has " << declared.type << " for parameter "
                         << index << ", which is " << argument.getType();
    if (declared.layout != getLayoutAttr(argument))
      entry.setArgAttr(index, kEntryLayoutAttrName,
                       builder.getArrayAttr(llvm::to_vector_of<Attribute>(
                           unpackLayouts(declared.layout, declared.type))));
  }
  if (!typesFit(entryResult.type, entry.getResultTypes().front()))
    return emitError() << "has the result " << entryResult.type
                       << ", but the root is "
                       << entry.getResultTypes().front();
  if (entryResult.layout)
    entry.setResultAttr(0, kLayoutAttrName, entryResult.layout);
  else
    entry.removeResultAttr(0, builder.getStringAttr(kLayoutAttrName));
  return success();
}

ParseResult ModuleReader::parse() {
  if (parseHeader())
    return failure();
  FailureOr<func::FuncOp> entry = parseComputations();
  if (failed(entry) || (entryLayoutStart && failed(applyEntryLayout(*entry))))
    return failure();
  entry->setPublic();
  (*entry)->setAttr(kEntryAttrName, builder.getUnitAttr());
  if (aliasesStart &&
      failed(verifyAliases(
          cast<ArrayAttr>(header.structured.get(kAliasesAttrName)),
          entry->getArgumentTypes(), entry->getResultTypes().front(),
          [&] { return cursor.emitError(aliasesStart) << "the module "; })))
    return failure();

  header.structured.append(kVersionAttrName,
                           builder.getI64IntegerAttr(kFormatVersion));
  if (DictionaryAttr tables = frames.getTables())
    header.structured.append(kFramesAttrName, tables);
  header.seal(module.getContext());
  module->setDiscardableAttrs(header.structured);
  return verify(module);
}

static StringRef dropByteOrderMark(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text;
}

bool mhlo_ext::isHloText(StringRef text) {
  auto onError = [](const char *) -> InFlightDiagnostic {
    llvm_unreachable("nothing here can fail");
  };
  TextCursor cursor(dropByteOrderMark(text), onError);
  if (cursor.consumeWord("HloModule") || cursor.consumeWord("ENTRY"))
    return true;
  // A computation with no header.
  cursor.consume('%');
  StringRef name = cursor.readWord();
  if (name.empty() || name == "module" || name == "builtin.module")
    return false;
  if (!cursor.consume('('))
    return cursor.consume('{');
  return cursor.readWord().empty() ? cursor.consume(')') && cursor.consume("->")
                                   : cursor.consume(':');
}

OwningOpRef<ModuleOp> mhlo_ext::readHlo(const llvm::SourceMgr &sources,
                                        MLIRContext *context) {
  context->loadDialect<MhloExtDialect>();
  const llvm::MemoryBuffer &buffer =
      *sources.getMemoryBuffer(sources.getMainFileID());
  Locator locate(sources, context);
  auto onError = [&](const char *at) { return emitError(locate(at)); };
  TextCursor cursor(dropByteOrderMark(buffer.getBuffer()), onError);

  OwningOpRef<ModuleOp> module = ModuleOp::create(locate(cursor.position()));
  if (ModuleReader(cursor, locate, *module).parse())
    return nullptr;
  return module;
}
