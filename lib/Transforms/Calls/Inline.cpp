//===- Inline.cpp - The xla-inline pass -----------------------------------===//

#include "lib/IR/AttrNames.h"
#include "lib/IR/Functions.h"
#include "lib/IR/OpSupport.h"
#include "lib/Transforms/Batches.h"
#include "lib/Transforms/Calls/Tuples.h"
#include "lib/Transforms/Calls/Unshare.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::mhlo_ext {
#define GEN_PASS_DEF_XLAINLINEPASS
#include "mhlo_ext/Passes.h.inc"
} // namespace mlir::mhlo_ext

using namespace mlir;
using namespace mlir::mhlo_ext;

/// Locations print recursively, so deeper calls are left out of them.
constexpr unsigned kMaxCallSitesInLocation = 64;

/// How often each symbol's op is named, if at all.
using NameCounts = DenseMap<Operation *, unsigned>;

static bool saysNothingOfValues(ArrayAttr dictionaries) {
  return !dictionaries ||
         llvm::all_of(dictionaries.getAsRange<DictionaryAttr>(),
                      [](DictionaryAttr attrs) {
                        return llvm::all_of(attrs, [](NamedAttribute attr) {
                          auto mode = dyn_cast<StringAttr>(attr.getValue());
                          return attr.getName() == kLayoutAttrName ||
                                 (attr.getName() == kLayoutModeAttrName &&
                                  mode && mode == "default") ||
                                 attr.getName().getValue().starts_with("jax.");
                        });
                      });
}

/// The function that `op` calls, if inlining it would lose nothing.
static func::FuncOp getInlinable(Operation *op, Semantics &semantics) {
  if (!isPlain(op) || op->hasAttr("no_inline"))
    return {};
  auto callee = dyn_cast<func::FuncOp>(
      semantics.getCallees(op).front().block->getParentOp());
  bool losesNothing = callee && !callee.getNoInline() &&
                      callee->getRawDictionaryAttrs().empty() &&
                      saysNothingOfValues(callee.getArgAttrsAttr()) &&
                      saysNothingOfValues(callee.getResAttrsAttr());
  return losesNothing ? callee : nullptr;
}

/// Puts the callee's ops in the call's place, and visits each. With `mayTake`
/// they are moved, which leaves the callee only fit to be erased.
static void replaceCall(Operation *call, func::FuncOp callee, bool mayTake,
                        function_ref<void(Operation *)> visit) {
  Block &body = callee.front();
  IRMapping mapping;
  if (mayTake)
    for (auto [argument, operand] :
         llvm::zip_equal(body.getArguments(), getDataOperands(call)))
      argument.replaceAllUsesWith(operand);
  else
    mapping.map(body.getArguments(), getDataOperands(call));
  OpBuilder builder(call);
  for (Operation &op : llvm::make_early_inc_range(body.without_terminator())) {
    if (mayTake)
      op.moveBefore(call);
    (mayTake ? &op : builder.clone(op, mapping))->walk(visit);
  }
  call->replaceAllUsesWith(
      llvm::map_to_vector(body.back().getOperands(), [&](Value result) {
        return mapping.lookupOrDefault(result);
      }));
  call->erase();
  if (mayTake)
    body.back().dropAllReferences();
}

/// Works from the top down, so each op of the result is made once, however
/// deep its call was. Returns how many calls it inlined.
static unsigned inlineInto(func::FuncOp function, const NameCounts &named,
                           Semantics &semantics) {
  struct Call {
    Operation *op;
    unsigned depth;
    /// Whether it is no copy, and nothing will copy it.
    bool isUnique;
  };
  SmallVector<Call> calls;
  auto noteCall = [&](Call call) {
    if (semantics.getTraits(call.op).flow == Flow::Call)
      calls.push_back(call);
  };
  bool isNamed = named.contains(function);
  function.getBody().walk([&](Operation *op) { noteCall({op, 0, !isNamed}); });
  unsigned numInlined = 0;
  while (!calls.empty()) {
    Call call = calls.pop_back_val();
    func::FuncOp callee = getInlinable(call.op, semantics);
    if (!callee)
      continue;
    bool mayTake =
        call.isUnique && !callee.isPublic() && named.lookup(callee) == 1;
    replaceCall(call.op, callee, mayTake, [&](Operation *op) {
      if (call.depth < kMaxCallSitesInLocation)
        op->setLoc(CallSiteLoc::get(op->getLoc(), call.op->getLoc()));
      noteCall({op, call.depth + 1, mayTake});
    });
    ++numInlined;
  }
  return numInlined;
}

namespace {
struct InlinePass final : mhlo_ext::impl::XlaInlinePassBase<InlinePass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    Semantics semantics;
    FailureOr<Program> program = Program::analyze(module, semantics);
    if (failed(program) || failed(program->checkExpandedSize(semantics)))
      return signalPassFailure();

    SymbolTable &symbols = semantics.getSymbols().getSymbolTable(module);
    auto forEachNamed = [&](Operation *root,
                            function_ref<void(Operation *)> visit) {
      root->walk([&](Operation *op) {
        forEachSymbol(op, [&](FlatSymbolRefAttr symbol) {
          if (Operation *found = symbols.lookup(symbol.getAttr()))
            visit(found);
        });
      });
    };
    NameCounts named;
    forEachNamed(module, [&](Operation *op) { ++named[op]; });

    // A function stays if nothing named it, or if something that stays still
    // does.
    SetVector<Operation *> staying;
    for (Operation &op : *module.getBody())
      if (auto function = dyn_cast<func::FuncOp>(op);
          !function || function.isPublic() || !named.contains(&op))
        staying.insert(&op);
    auto flatten = [&](Operation *op, Semantics &own) {
      if (auto function = dyn_cast<func::FuncOp>(op)) {
        numInlined += inlineInto(function, named, own);
        simplifyTuples(function, own);
      }
    };
    // What nothing names is not read meanwhile, and so can change side by side.
    (void)forEachIndex(&getContext(), staying.size(),
                       [&](size_t index, Semantics &own) {
                         if (!named.contains(staying[index]))
                           flatten(staying[index], own);
                         return success();
                       });
    for (size_t next = 0; next < staying.size(); ++next) {
      if (named.contains(staying[next]))
        flatten(staying[next], semantics);
      forEachNamed(staying[next], [&](Operation *op) { staying.insert(op); });
    }
    for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
      if (!staying.contains(&op))
        symbols.erase(&op);

    if (failed(unshareBodies(module, semantics, /*ofCalls=*/true)))
      signalPassFailure();
  }
};
} // namespace
