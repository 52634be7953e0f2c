//===- Tuples.cpp - Cancels tuples against their readers ------------------===//

#include "lib/Transforms/Calls/Tuples.h"

#include "lib/IR/OpSupport.h"
#include "mhlo_ext/Transforms/Patterns.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

static bool addsNothing(Operation *op) {
  return getDataOperands(op).size() == op->getNumOperands() &&
         llvm::all_of(op->getRawDictionaryAttrs(), [](NamedAttribute attr) {
           auto nested = dyn_cast<DictionaryAttr>(attr.getValue());
           return attr.getName() == kLayoutAttrName ||
                  (nested && nested.empty());
         });
}

bool mhlo_ext::isPlain(Operation *op) {
  return addsNothing(op) && llvm::all_of(op->getUses(), isDataUse);
}

static Operation *getProducer(Value value, Flow flow, Semantics &semantics) {
  Operation *op = value.getDefiningOp();
  return op && semantics.getTraits(op).flow == flow && addsNothing(op)
             ? op
             : nullptr;
}

/// The value that `op` equals, if it is a tuple or an element that cancels.
static Value findEqual(Operation *op, Semantics &semantics) {
  Flow flow = semantics.getTraits(op).flow;
  if (flow == Flow::TupleElement) {
    Operation *tuple = getProducer(op->getOperand(0), Flow::Tuple, semantics);
    return tuple ? tuple->getOperand(semantics.getDialect(op).getTupleIndex(op))
                 : nullptr;
  }
  if (flow != Flow::Tuple)
    return {};
  Value whole;
  for (auto [index, operand] : llvm::enumerate(op->getOperands())) {
    Operation *element = getProducer(operand, Flow::TupleElement, semantics);
    if (!element ||
        semantics.getDialect(element).getTupleIndex(element) != index ||
        (whole && whole != element->getOperand(0)))
      return {};
    whole = element->getOperand(0);
  }
  return whole;
}

/// The same, if it can take the op's place without any loss.
static Value findReplacement(Operation *op, Semantics &semantics) {
  Value equal = findEqual(op, semantics);
  return equal && equal.getType() == op->getResult(0).getType() && isPlain(op)
             ? equal
             : nullptr;
}

void mhlo_ext::simplifyTuples(Operation *root, Semantics &semantics) {
  DenseSet<Operation *> bypassed;
  root->walk([&](Operation *op) {
    Value equal = findReplacement(op, semantics);
    if (!equal)
      return;
    op->getResult(0).replaceAllUsesWith(equal);
    bypassed.insert(op);
  });
  if (bypassed.empty())
    return;
  // What only they needed goes with them, as far as it is tuples too.
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (!bypassed.contains(op) || !op->use_empty())
      return;
    for (Value operand : op->getOperands())
      for (Flow flow : {Flow::Tuple, Flow::TupleElement})
        if (Operation *producer = getProducer(operand, flow, semantics))
          bypassed.insert(producer);
    op->erase();
  });
}

namespace {
struct CancelTuple final : RewritePattern {
  CancelTuple(MLIRContext *context, StringRef name)
      : RewritePattern(name, /*benefit=*/1, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    Semantics semantics;
    Value equal = findReplacement(op, semantics);
    if (equal)
      rewriter.replaceOp(op, equal);
    return success(equal != nullptr);
  }
};
} // namespace

void mhlo_ext::populateSimplifyTuplesPatterns(RewritePatternSet &patterns) {
  for (StringRef name : {"mhlo_ext.get_tuple_element", "mhlo_ext.tuple",
                         "stablehlo.get_tuple_element", "stablehlo.tuple"})
    patterns.add<CancelTuple>(patterns.getContext(), name);
}
