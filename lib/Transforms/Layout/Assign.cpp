//===- Assign.cpp - The xla-layout-assign pass ----------------------------===//

#include "lib/Transforms/Calls/Unshare.h"
#include "lib/Transforms/Layout/ApplyLayouts.h"
#include "mhlo_ext/Transforms/Passes.h"

namespace mlir::mhlo_ext {
#define GEN_PASS_DEF_XLALAYOUTASSIGNPASS
#include "mhlo_ext/Passes.h.inc"
} // namespace mlir::mhlo_ext

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
struct AssignPass final : mhlo_ext::impl::XlaLayoutAssignPassBase<AssignPass> {
  using XlaLayoutAssignPassBase::XlaLayoutAssignPassBase;

  void runOnOperation() override {
    if (failed(assign(getOperation())))
      signalPassFailure();
  }

  LogicalResult assign(ModuleOp module) {
    Target target{llvm::to_vector(rowMajor), conv};
    Semantics semantics;
    Shardings shardings(semantics);
    if (failed(target.verify(module)) || failed(shardings.load(module)) ||
        failed(unshareBodies(module, semantics, /*ofCalls=*/false)))
      return failure();
    FailureOr<Program> program = Program::analyze(module, semantics);
    if (failed(program))
      return failure();
    FailureOr<LayoutModel> model =
        buildLayoutModel(*program, target, semantics);
    if (failed(model))
      return failure();
    std::vector<unsigned> orders =
        propagateLayouts(model->problem, reverseComputationOrder);
    numCopies += applyLayouts(*program, *model, orders, semantics, shardings);
    return success();
  }
};
} // namespace
