//===- StructuredSemantics.cpp - Linalg, tensor, arith and math -----------===//
//
// Memory is as upstream's bufferization has it: tensor.empty allocates, an op
// writes into its destination if nothing needs that later, and slices and
// reshapes are views.
//
//===----------------------------------------------------------------------===//

#include "lib/Semantics/DialectSemantics.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/IndexingMapOpInterface.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

static bool isEmpty(Operation *op) {
  return op && op->getName().getStringRef() == "tensor.empty";
}

namespace {
class StructuredSemantics final : public DialectSemantics {
  OpTraits getTraits(StringRef mnemonic) const override {
    OpTraits traits;
    if (mnemonic == "constant")
      traits.flow = Flow::Constant;
    else if (isOneOf(mnemonic,
                     "cast collapse_shape expand_shape extract_slice reshape"))
      traits.flow = Flow::Forward;
    return traits;
  }

  bool dependsOnAttributes(StringRef mnemonic) const override {
    return getTraits(mnemonic).flow == Flow::Compute;
  }

  void refine(Operation *op, OpTraits &traits) const override {
    if (op->hasTrait<OpTrait::Elementwise>())
      traits.reuse = Reuse::AnyOperand;
    else if (op->getNumResults() > 0 && isa<DestinationStyleOpInterface>(op))
      traits.reuse = Reuse::Destination;
    // Each of several users gets a buffer when it runs.
    else if (isEmpty(op) && !op->hasOneUse())
      traits.flow = Flow::Constant;
  }

  OpOperand *getDestination(OpResult result) const override {
    return cast<DestinationStyleOpInterface>(result.getOwner())
        .getTiedOpOperand(result);
  }

  bool isBlankDestination(Operation *op) const override {
    return isEmpty(op) || (op->getName().getStringRef() == "linalg.fill" &&
                           op->getNumResults() == 1 &&
                           isEmpty(op->getOperands().back().getDefiningOp()));
  }

  std::optional<double> countFlops(Operation *op,
                                   BodyFlops bodyFlops) const override {
    if (op->getNumResults() == 0)
      return std::nullopt;
    double results = countElementsOrBounds(op->getResult(0).getType());
    if (op->hasTrait<OpTrait::Elementwise>())
      return results;
    auto loops = dyn_cast<IndexingMapOpInterface>(op);
    if (!loops || op->getNumRegions() != 1) {
      if (op->getName().getDialectNamespace() == "tensor" ||
          isOneOf(op->getName().stripDialect(), "index pack unpack"))
        return 0;
      // A maximum, a subtraction, an exponential, a sum and a division.
      if (op->getName().stripDialect() == "softmax")
        return 5 * results;
      return std::nullopt;
    }
    std::optional<double> flops = bodyFlops({&op->getRegion(0)});
    for (int64_t size : loops.getStaticLoopRanges())
      if (flops && ShapedType::isStatic(size))
        *flops *= static_cast<double>(size);
    return flops;
  }
};
} // namespace

const DialectSemantics &mhlo_ext::getStructuredSemantics() {
  static const StructuredSemantics semantics;
  return semantics;
}
