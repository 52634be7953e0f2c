//===- Target.cpp - The layouts that a back end demands -------------------===//

#include "lib/Transforms/Layout/Target.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

LogicalResult Target::verify(Operation *root) const {
  for (StringRef name : rowMajor) {
    auto isNamed = [&](OperationName op) {
      return Semantics::isNamed(op, name);
    };
    // With a dialect in front, it may be of one that this program does not use.
    if (name.contains('.') ||
        llvm::any_of(root->getContext()->getRegisteredOperations(), isNamed) ||
        root->walk([&](Operation *op) {
              return isNamed(op->getName()) ? WalkResult::interrupt()
                                            : WalkResult::advance();
            })
            .wasInterrupted())
      continue;
    return emitError(root->getLoc()) << "row-major names '" << name
                                     << "', which is no op; use an HLO opcode "
                                        "such as dot, or a name such as "
                                        "stablehlo.dot_general";
  }
  return success();
}

bool Target::isRowMajor(OperationName op) const {
  return llvm::any_of(
      rowMajor, [&](StringRef name) { return Semantics::isNamed(op, name); });
}

std::array<Dimensions, 3>
Target::getOrders(const ConvolutionLabels &labels) const {
  std::array<Dimensions, 3> orders;
  for (auto [order, array] : llvm::zip_equal(orders, labels)) {
    order.assign(array.spatial.rbegin(), array.spatial.rend());
    order.insert(convolution == ConvolutionLayout::NHWC ? order.begin()
                                                        : order.end(),
                 array.feature);
    order.push_back(array.outer);
  }
  return orders;
}
