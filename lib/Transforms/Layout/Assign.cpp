//===- Assign.cpp - The xla-layout-assign pass ----------------------------===//

#include "lib/Solvers/LayoutSearch.h"
#include "lib/Transforms/Calls/Unshare.h"
#include "lib/Transforms/Layout/ApplyLayouts.h"
#include "lib/Transforms/Layout/Moves.h"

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
    FailureOr<Target> loaded =
        Target::load({target, givenTarget, rowMajor, conv}, module);
    Semantics semantics;
    Shardings shardings(semantics);
    if (failed(loaded) || failed(shardings.load(module)) ||
        failed(unshareBodies(module, semantics, /*ofCalls=*/false)))
      return failure();
    FailureOr<Program> program = Program::analyze(module, semantics);
    if (failed(program))
      return failure();
    bool searches = layoutAlgorithm == LayoutAlgorithm::Search;
    LayoutSettings settings{*loaded, materializable, searches};
    FailureOr<LayoutModel> model =
        buildLayoutModel(*program, settings, semantics);
    if (failed(model))
      return failure();
    std::vector<unsigned> orders =
        propagateLayouts(model->problem, reverseComputationOrder);
    if (searches)
      orders = searchLayouts(model->problem, orders);
    int64_t bound =
        report.empty() ? 0 : boundMovedBytes(model->problem, orders);
    numCopies += applyLayouts(*program, *model, orders, semantics, shardings);
    if (report.empty())
      return success();
    FailureOr<std::vector<DataMove>> moves =
        findMoves(module, settings, semantics);
    if (failed(moves))
      return failure();
    return writeLayoutReport(module, report, *moves, bound, semantics);
  }

  std::optional<LayoutTarget> givenTarget;
};
} // namespace

std::unique_ptr<Pass>
mhlo_ext::createXlaLayoutAssignPassFor(LayoutTarget target,
                                       XlaLayoutAssignPassOptions options) {
  auto pass = std::make_unique<AssignPass>(std::move(options));
  pass->givenTarget = std::move(target);
  return pass;
}
