//===- Shardy.cpp - Reads and writes Shardy's shardings -------------------===//

#include "lib/Semantics/Shardy.h"

#include "lib/IR/Leaves.h"
#include "lib/Semantics/DialectSemantics.h"
#include "lib/Semantics/MeshSpelling.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

static bool isManualComputation(Operation *op) {
  return op->getName().getStringRef() == "sdy.manual_computation";
}

Attribute mhlo_ext::findShardyResults(Operation *op) {
  if (!op->getName().getStringRef().starts_with("sdy."))
    return op->getDiscardableAttr(kShardyAttrName);
  return op->getAttr(op->getNumRegions() ? "out_shardings" : "sharding");
}

Attribute mhlo_ext::findShardyArguments(Operation *op) {
  if (!op->getNumRegions() || !op->getName().getStringRef().starts_with("sdy."))
    return {};
  return op->getAttr("in_shardings");
}

void mhlo_ext::permuteShardyResults(Operation *op, ArrayRef<Axes> axes) {
  std::string text = printToString(findShardyResults(op)), permuted;
  auto onError = [&](const char *) { return emitNothing(op->getContext()); };
  StringRef rest = text;
  for (const Axes &order : axes) {
    // Only a list of dimensions starts so.
    size_t start = rest.find("[{");
    if (order.empty() || start == StringRef::npos)
      continue;
    TextCursor cursor(rest.drop_front(start), onError);
    SmallVector<StringRef> dimensions;
    if (cursor.parseList(
            '[', ']',
            [&] { return cursor.parseRaw(dimensions.emplace_back()); }) ||
        dimensions.size() != order.size())
      return;
    permuted += (rest.take_front(start) + "[" +
                 llvm::join(applyPermutation(dimensions, order), ", ") + "]")
                    .str();
    rest = cursor.rest();
  }
  op->setAttr(op->getDiscardableAttr(kShardyAttrName) ? kShardyAttrName
                                                      : "sharding",
              parseAttribute(permuted + rest.str(), op->getContext()));
}

ParseResult Shardy::parseMesh(TextCursor &cursor, Operation *parent,
                              Mesh &mesh) {
  if (cursor.consumeWord("mesh"))
    return failure(cursor.expect('<') || mesh.parse(cursor) ||
                   cursor.expect('>'));
  std::string name;
  if (cursor.expect('@'))
    return failure();
  if (cursor.peek() != '"')
    name = cursor.readWord();
  else if (cursor.parseString(name))
    return failure();
  Operation *op = symbols.lookupNearestSymbolFrom(
      parent, StringAttr::get(parent->getContext(), name));
  if (!op || !op->hasAttr("mesh"))
    return cursor.emitError() << "there is no mesh @" << name;
  std::string text = printToString(op->getAttr("mesh"));
  auto onError = [&](const char *) {
    return cursor.emitError() << "@" << name << ": ";
  };
  TextCursor definition(text, onError);
  return failure(definition.expect("#sdy.mesh<") || mesh.parse(definition));
}

ParseResult Shardy::parseOne(TextCursor &cursor, Operation *parent,
                             ArrayRef<MeshAxis> manualAxes,
                             SmallVectorImpl<ShardingAttr> &results) {
  Mesh mesh;
  Spelling spelling;
  if (cursor.expect('<'))
    return failure();
  const char *meshStart = cursor.position();
  if (parseMesh(cursor, parent, mesh))
    return failure();
  spelling.mesh = cursor.since(meshStart);
  if (cursor.expect(',') || spelling.sharding.parse(cursor) ||
      cursor.expect('>'))
    return failure();

  // Inside a manual computation, shapes are already cut along its axes.
  auto isManual = [&](const MeshAxis &axis) {
    return llvm::any_of(manualAxes, [&](const MeshAxis &manual) {
      return manual.name == axis.name;
    });
  };
  for (MeshSharding::Dimension &dimension : spelling.sharding.dimensions)
    llvm::erase_if(dimension.axes, isManual);
  llvm::erase_if(spelling.sharding.replicated, isManual);
  llvm::erase_if(spelling.sharding.unreduced, isManual);
  MeshSharding placed = spelling.sharding;
  for (const std::string &name : mesh.names)
    if (MeshAxis axis{name, 1, std::nullopt}; isManual(axis))
      placed.manual.push_back(axis);

  auto leaf = placed.place(mesh, [&] { return cursor.emitError(); });
  if (failed(leaf))
    return failure();
  results.push_back(ShardingAttr::get(parent->getContext(), *leaf));
  spellings.try_emplace(results.back(), std::move(spelling));
  return success();
}

FailureOr<ArrayRef<ShardingAttr>>
Shardy::read(Attribute attr, Operation *parent,
             function_ref<InFlightDiagnostic()> emitError) {
  while (!isManualComputation(parent) &&
         !parent->hasTrait<OpTrait::SymbolTable>() && parent->getParentOp())
    parent = parent->getParentOp();
  if (auto found = known.find({attr, parent}); found != known.end())
    return ArrayRef(found->second);

  auto onError = [&](const char *) { return emitError() << "bad sharding: "; };
  SmallVector<MeshAxis> manualAxes;
  for (Operation *op = parent; op; op = op->getParentOp()) {
    if (!isManualComputation(op))
      continue;
    std::string text = printToString(op->getAttr("manual_axes"));
    TextCursor cursor(text, onError);
    if (cursor.expect("#sdy<manual_axes") ||
        MeshAxis::parseList(cursor, manualAxes))
      return failure();
  }

  std::string text = printToString(attr);
  TextCursor cursor(text, onError);
  SmallVector<ShardingAttr, 0> results;
  auto parseNext = [&] {
    return parseOne(cursor, parent, manualAxes, results);
  };
  if (cursor.consume("#sdy.sharding_per_value<")
          ? bool(cursor.parseList('[', ']', parseNext))
          : cursor.expect("#sdy.sharding") || parseNext())
    return failure();
  return ArrayRef(known[{attr, parent}] = std::move(results));
}

bool Shardy::learn(ShardingAttr sharding, Operation *op) {
  Operation *module = SymbolTable::getNearestSymbolTable(op);
  if (knows(sharding) || !module)
    return knows(sharding);
  MLIRContext *context = op->getContext();
  auto [declared, isNew] = meshes.try_emplace(module);
  if (isNew) {
    for (Operation &symbol : module->getRegion(0).getOps()) {
      if (symbol.getName().getStringRef() != "sdy.mesh")
        continue;
      std::string name = printToString(SymbolRefAttr::get(&symbol));
      auto onError = [&](const char *) { return emitNothing(context); };
      TextCursor cursor(name, onError);
      if (Mesh mesh; succeeded(parseMesh(cursor, module, mesh)))
        declared->second.emplace_back(name, mesh);
    }
  }
  for (const auto &[name, mesh] : declared->second) {
    std::optional<MeshSharding> guess =
        guessMeshSharding(sharding.getLeaf(), mesh);
    if (!guess)
      continue;
    auto placed = guess->place(mesh, [&] { return emitNothing(context); });
    if (failed(placed) || ShardingAttr::get(context, *placed) != sharding)
      continue;
    // Shardy leaves them to the manual computation around the op.
    guess->manual.clear();
    return spellings.try_emplace(sharding, Spelling{name, *guess}).second;
  }
  return false;
}

void Shardy::learnRemapped(ShardingAttr known, ArrayRef<int64_t> sources,
                           ShardingAttr remapped) {
  Spelling spelling = spellings.lookup(known);
  SmallVector<MeshSharding::Dimension> old =
      std::move(spelling.sharding.dimensions);
  spelling.sharding.dimensions.clear();
  for (int64_t source : sources)
    spelling.sharding.dimensions.push_back(
        source >= 0 && source < static_cast<int64_t>(old.size())
            ? old[source]
            : MeshSharding::Dimension());
  spellings.try_emplace(remapped, std::move(spelling));
}

Attribute Shardy::write(ArrayRef<ShardingAttr> shardings, TypeRange types,
                        bool perValue) {
  std::string text = perValue ? "#sdy.sharding_per_value<[" : "#sdy.sharding";
  llvm::raw_string_ostream os(text);
  llvm::ListSeparator comma;
  for (auto [sharding, type] : llvm::zip_equal(shardings, types)) {
    Spelling spelling = spellings.lookup(sharding);
    // A sharding that cuts nothing fits any rank, but Shardy spells the rank.
    spelling.sharding.dimensions.resize(
        sharding.getSingleDevice() ? 0 : getRank(type));
    spelling.sharding.print(os << comma << '<' << spelling.mesh << ", ");
    os << '>';
  }
  os << (perValue ? "]>" : "");
  return parseAttribute(text, shardings.front().getContext());
}
