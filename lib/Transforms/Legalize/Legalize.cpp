//===- Legalize.cpp - The xla-legalize-to-stablehlo pass ------------------===//
//
// The new functions are built beside the old ones, which go only once all have
// been converted.
//
//===----------------------------------------------------------------------===//

#include "lib/Hlo/ShortAsync.h"
#include "lib/IR/AttrNames.h"
#include "lib/IR/Functions.h"
#include "lib/IR/OpSupport.h"
#include "lib/IR/Words.h"
#include "lib/Semantics/Program.h"
#include "lib/Transforms/Batches.h"
#include "lib/Transforms/Legalize/BodyConverter.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::mhlo_ext {
#define GEN_PASS_DEF_XLALEGALIZETOSTABLEHLOPASS
#include "mhlo_ext/Passes.h.inc"
} // namespace mlir::mhlo_ext

using namespace mlir;
using namespace mlir::mhlo_ext;

/// The attributes of each leaf of an argument or result.
static void addLeafAttrs(Type type, ShardingAttr sharding, Attribute layouts,
                         Shardings &shardings,
                         SmallVectorImpl<NamedAttrList> &all) {
  for (auto [index, layout] : llvm::enumerate(unpackLayouts(layouts, type))) {
    NamedAttrList &attrs = all.emplace_back();
    if (StringAttr text =
            spellSharding(shardings.getPart(sharding, index, 1), 1))
      attrs.set(kMhloShardingAttrName, text);
    if (!layout.isDefault())
      attrs.set(kLayoutModeAttrName,
                StringAttr::get(type.getContext(), layout.str()));
  }
}

/// The number of the leaf at `path` in value `index`; empty if that is a tuple.
static std::optional<unsigned> findLeaf(TypeRange types, unsigned index,
                                        ArrayRef<int64_t> path,
                                        LeafCounter &counter) {
  unsigned leaf = 0;
  for (Type before : types.take_front(index))
    leaf += counter.count(before);
  Type type = types[index];
  for (int64_t step : path) {
    leaf += counter.offset(cast<TupleType>(type), step);
    type = cast<TupleType>(type).getType(step);
  }
  return isa<TupleType>(type) ? std::nullopt : std::optional(leaf);
}

/// Shardy keeps a parameter's sharding among these.
static LogicalResult addFrontendAttrs(BlockArgument argument,
                                      DictionaryAttr verbatim,
                                      MutableArrayRef<NamedAttrList> leaves) {
  auto text =
      verbatim ? verbatim.getAs<StringAttr>("frontend_attributes") : nullptr;
  if (!text)
    return success();
  auto onError = [&](const char *) {
    return std::move(emitError(argument.getLoc()) << "frontend_attributes: ");
  };
  TextCursor cursor(text, onError);
  NamedAttrList frontend;
  if (parseFrontendAttrs(cursor, text.getContext(), frontend) ||
      cursor.expectEnd())
    return failure();
  for (NamedAttrList &attrs : leaves)
    attrs.set(kFrontendAttrName, frontend.getDictionary(text.getContext()));
  return success();
}

static LogicalResult convertSignatureAttrs(func::FuncOp from, func::FuncOp to,
                                           Shardings &shardings) {
  SmallVector<NamedAttrList> arguments, results;
  // Only a public function's layouts are a promise to anyone.
  auto getLayouts = [&](DictionaryAttr attrs) -> Attribute {
    if (!attrs || !from.isPublic())
      return {};
    Attribute demanded = attrs.get(kEntryLayoutAttrName);
    return demanded ? demanded : attrs.get(kLayoutAttrName);
  };
  for (auto [index, argument] : llvm::enumerate(from.getArguments())) {
    size_t first = arguments.size();
    addLeafAttrs(argument.getType(), shardings.get(argument),
                 getLayouts(from.getArgAttrDict(index)), shardings, arguments);
    if (failed(addFrontendAttrs(
            argument,
            from.getArgAttrOfType<DictionaryAttr>(index, kVerbatimAttrName),
            MutableArrayRef(arguments).drop_front(first))))
      return failure();
  }
  for (auto [index, result] :
       llvm::enumerate(from.front().back().getOperands()))
    addLeafAttrs(result.getType(), shardings.get(result),
                 getLayouts(from.getResultAttrDict(index)), shardings, results);
  LeafCounter &counter = shardings.getLeafCounter();
  if (from.isPublic())
    for (const InPlaceUpdate &update : getDonatedArguments(from)) {
      if (!getTypeAt(from.getArgumentTypes()[update.operand],
                     update.operandPath) ||
          !getTypeAt(from.getResultTypes()[update.result], update.resultPath))
        continue;
      auto argument = findLeaf(from.getArgumentTypes(), update.operand,
                               update.operandPath, counter),
           result = findLeaf(from.getResultTypes(), update.result,
                             update.resultPath, counter);
      if (argument && result)
        arguments[*argument].set(
            "tf.aliasing_output",
            Builder(from).getI32IntegerAttr(static_cast<int32_t>(*result)));
    }
  arguments.resize(to.getNumArguments());
  auto seal = [&](NamedAttrList &attrs) {
    return attrs.getDictionary(from.getContext());
  };
  to.setAllArgAttrs(llvm::map_to_vector(arguments, seal));
  to.setAllResultAttrs(llvm::map_to_vector(results, seal));
  return success();
}

static OwningOpRef<func::FuncOp> convertFunction(func::FuncOp function,
                                                 Legalization &shared) {
  OwningOpRef<func::FuncOp> converted =
      func::FuncOp::create(function.getLoc(), function.getName(),
                           FunctionType::get(function.getContext(), {}, {}));
  converted->setVisibility(function.getVisibility());
  Block *body = converted->addEntryBlock();
  auto addArguments = [&](Value value, BodyConverter::Leaves &leaves) {
    auto types = shared.spelling.flatten(value.getType(), value.getLoc());
    for (Type type : types.value_or(SmallVector<Type>()))
      leaves.push_back(body->addArgument(type, value.getLoc()));
    return succeeded(types);
  };
  BodyConverter::Leaves arguments;
  BodyConverter::Constants constants;
  for (Value argument : function.getArguments())
    if (!addArguments(argument, arguments))
      return {};
  for (Operation *constant : shared.elided.lookup(function))
    if (!addArguments(constant->getResult(0), constants[constant]))
      return {};
  converted->setType(
      FunctionType::get(function.getContext(), body->getArgumentTypes(), {}));
  FailureOr<BodyConverter::Leaves> results =
      BodyConverter(shared, constants, body).convert(function, arguments);
  if (failed(results))
    return {};
  OpBuilder builder = OpBuilder::atBlockEnd(body);
  func::ReturnOp::create(builder, function.front().back().getLoc(), *results);
  converted->setType(builder.getFunctionType(body->getArgumentTypes(),
                                             ValueRange(*results).getTypes()));
  if (failed(convertSignatureAttrs(function, *converted, shared.shardings)))
    return {};
  return converted;
}

static ElidedConstants findElidedConstants(ArrayRef<func::FuncOp> calleesFirst,
                                           const SymbolTable &symbols) {
  ElidedConstants elided;
  for (func::FuncOp function : calleesFirst) {
    llvm::SetVector<Operation *> found;
    for (Operation &op : function.getOps()) {
      if (op.getName().getStringRef() == "mhlo_ext.constant" &&
          !op.getAttr("value"))
        found.insert(&op);
      forEachSymbol(&op, [&](FlatSymbolRefAttr callee) {
        found.insert_range(elided.lookup(symbols.lookup(callee.getAttr())));
      });
    }
    if (!found.empty())
      elided[function] = std::move(found);
  }
  return elided;
}

/// A loop's, branch's or reducer's body is converted for each op that runs it.
static LogicalResult checkConvertedSize(ArrayRef<func::FuncOp> calleesFirst) {
  struct Function {
    uint64_t size = 0;
    /// What it names, and whether that stays a function of its own.
    SmallVector<std::pair<StringAttr, bool>, 0> callees;
    bool isReached = false, stays = false;
  };
  DenseMap<StringAttr, Function> functions;
  uint64_t allowed = kMaxAddedOps, total = 0;
  for (func::FuncOp function : calleesFirst) {
    Function own;
    own.isReached = own.stays = function.isPublic();
    for (Operation &op : function.getOps()) {
      ++allowed;
      own.size = llvm::SaturatingAdd<uint64_t>(own.size, 1);
      forEachSymbol(&op, [&](FlatSymbolRefAttr callee) {
        bool stays =
            isOneOf(op.getName().stripDialect(), "call custom_call fusion");
        own.callees.emplace_back(callee.getAttr(), stays);
        if (!stays)
          own.size =
              llvm::SaturatingAdd(own.size, functions[callee.getAttr()].size);
      });
    }
    functions[function.getNameAttr()] = std::move(own);
  }
  for (func::FuncOp function : llvm::reverse(calleesFirst)) {
    Function own = std::move(functions[function.getNameAttr()]);
    if (!own.isReached)
      continue;
    for (auto [callee, stays] : own.callees) {
      functions[callee].isReached = true;
      functions[callee].stays |= stays;
    }
    if (own.stays)
      total = llvm::SaturatingAdd(total, own.size);
    if (total > allowed)
      return emitError(function.getLoc())
             << "with a copy of each body for each op that runs it, the "
                "program is too large; the limit is "
             << kMaxAddedOps << " ops more than are written";
  }
  return success();
}

using Functions = std::vector<OwningOpRef<func::FuncOp>>;

/// Converts the public functions side by side, then those that they still name,
/// and so on.
static FailureOr<Functions> convertFunctions(ArrayRef<func::FuncOp> functions,
                                             const SymbolTable &symbols,
                                             const ElidedConstants &elided) {
  llvm::SetVector<func::FuncOp> wanted;
  for (func::FuncOp function : functions)
    if (function.isPublic())
      wanted.insert(function);
  Functions converted;
  while (converted.size() < wanted.size()) {
    size_t first = converted.size();
    converted.resize(wanted.size());
    std::vector<SmallVector<func::FuncOp>> called(wanted.size() - first);
    auto convertBatch = [&](Batch batch, Semantics &semantics) {
      Legalization shared(symbols, elided, semantics);
      bool hasFailed = false;
      for (size_t index : batch) {
        converted[first + index] =
            convertFunction(wanted[first + index], shared);
        hasFailed |= !converted[first + index];
        called[index] = std::exchange(shared.called, {});
      }
      return failure(hasFailed);
    };
    if (failed(forEachBatch(symbols.getOp()->getContext(), called.size(),
                            convertBatch)))
      return failure();
    for (ArrayRef<func::FuncOp> callees : called)
      wanted.insert_range(callees);
  }
  return converted;
}

namespace {
struct LegalizePass final
    : mhlo_ext::impl::XlaLegalizeToStablehloPassBase<LegalizePass> {
  using XlaLegalizeToStablehloPassBase::XlaLegalizeToStablehloPassBase;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<MhloExtDialect>();
    // By name, since they may be the host's own.
    registry.addExtension(+[](MLIRContext *context, MhloExtDialect *) {
      context->getOrLoadDialect("stablehlo");
      context->getOrLoadDialect("chlo");
    });
  }

  void runOnOperation() override {
    if (failed(legalize(getOperation())))
      signalPassFailure();
  }

  LogicalResult legalize(ModuleOp module) {
    if (llvm::none_of(module.getOps<func::FuncOp>(), isHloFunction))
      return success();
    if (!getContext().getLoadedDialect("stablehlo"))
      return module.emitError(
          "this needs the stablehlo dialect, or registerStandIns()");
    OpPassManager expansion(ModuleOp::getOperationName());
    expansion.addPass(createXlaExpandImplicitBroadcastsPass());
    if (failed(hlo::expandShortAsyncOps(module)) ||
        failed(runPipeline(expansion, module)))
      return failure();
    Semantics semantics;
    StablehloSpelling spelling(&getContext());
    FailureOr<SmallVector<func::FuncOp>> functions = sortCalleesFirst(module);
    FailureOr<NamedAttrList> moduleAttrs =
        AttrConverter(module, spelling).finish();
    if (failed(functions) || failed(moduleAttrs) ||
        failed(Shardings(semantics).load(module)) ||
        failed(checkConvertedSize(*functions)))
      return failure();
    SymbolTable symbols(module);
    FailureOr<Functions> converted = convertFunctions(
        *functions, symbols,
        elidedConstantsAsParameters ? findElidedConstants(*functions, symbols)
                                    : ElidedConstants());
    if (failed(converted))
      return failure();

    func::FuncOp entry = findEntry(module);
    StringAttr entryName = entry ? entry.getNameAttr() : nullptr;
    for (func::FuncOp function : *functions)
      function.erase();
    for (OwningOpRef<func::FuncOp> &function : *converted)
      module.push_back(function.release());
    for (NamedAttribute attr : module->getDiscardableAttrDictionary())
      if (!attr.getName().getValue().starts_with("mhlo_ext."))
        moduleAttrs->push_back(attr);
    module->setDiscardableAttrs(moduleAttrs->getDictionary(&getContext()));
    return entryName && entryName != "main" ? nameMain(module, entryName)
                                            : success();
  }

  /// StableHLO's consumers look for this name.
  static LogicalResult nameMain(ModuleOp module, StringAttr entry) {
    SymbolTable symbols(module);
    if (Operation *other = symbols.lookup("main");
        other && failed(symbols.renameToUnique(other, {})))
      return failure();
    return symbols.rename(entry, "main");
  }
};
} // namespace
