//===- Schedule.cpp - The xla-memory-schedule pass ------------------------===//

#include "lib/IR/AttrNames.h"
#include "lib/Semantics/Program.h"
#include "lib/Transforms/Memory/BodyGraph.h"
#include "lib/Transforms/Memory/HeapModel.h"
#include "mhlo_ext/IR/Ops.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::mhlo_ext {
#define GEN_PASS_DEF_XLAMEMORYSCHEDULEPASS
#include "mhlo_ext/Passes.h.inc"
} // namespace mlir::mhlo_ext

using namespace mlir;
using namespace mlir::mhlo_ext;

static void reorder(Block *body, const Order &order) {
  auto ops = llvm::to_vector(llvm::make_pointer_range(*body));
  for (unsigned position : order)
    ops[position]->moveBefore(ops.back());
}

/// Gives all the model's bodies, but those that another root has settled, the
/// one algorithm with the lowest peak. Ties go as in XLA.
static void scheduleBest(const HeapModel &model, DenseSet<Block *> &settled,
                         Semantics &semantics, Effects &effects) {
  std::vector<std::optional<BodyGraph>> graphs(model.bodies.size());
  for (auto [graph, body] : llvm::zip_equal(graphs, model.bodies))
    if (settled.insert(body).second)
      graph.emplace(body, semantics, effects);

  std::vector<Order> best = model.getWrittenOrders();
  int64_t toBeat = simulatePeak(model.problem, best) + 1;
  for (ScheduleAlgorithm algorithm :
       {ScheduleAlgorithm::List, ScheduleAlgorithm::Dfs,
        ScheduleAlgorithm::PostOrder, ScheduleAlgorithm::Bfs}) {
    std::vector<Order> orders = best;
    for (auto [order, graph] : llvm::zip_equal(orders, graphs))
      if (graph)
        order = graph->order(algorithm);
    if (int64_t peak = simulatePeak(model.problem, orders); peak < toBeat) {
      toBeat = peak;
      best = std::move(orders);
    }
  }
  for (auto [body, order] : llvm::zip_equal(model.bodies, best))
    reorder(body, order);
}

namespace {
struct SchedulePass final
    : mhlo_ext::impl::XlaMemorySchedulePassBase<SchedulePass> {
  using XlaMemorySchedulePassBase::XlaMemorySchedulePassBase;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(schedule(module)))
      return signalPassFailure();
    // Other dialects' programs are left with nothing of ours in them.
    if (llvm::any_of(module.getOps<func::FuncOp>(), holdsHlo) ||
        module->hasAttr(kVersionAttrName))
      module->setAttr(kScheduledAttrName, UnitAttr::get(&getContext()));
  }

  static bool holdsHlo(func::FuncOp function) {
    return llvm::any_of(function.getOps(), [](Operation &op) {
      return isa<HloOpInterface>(op) && !isa<DomainOp, CopyOp>(op);
    });
  }

  LogicalResult schedule(ModuleOp module) {
    Semantics semantics;
    FailureOr<Program> program = Program::analyze(module, semantics);
    if (failed(program))
      return failure();
    Effects effects(module, semantics);
    if (scheduleAlgorithm != ScheduleAlgorithm::Best) {
      for (Block *body : program->getBodies())
        reorder(body,
                BodyGraph(body, semantics, effects).order(scheduleAlgorithm));
      return success();
    }
    if (failed(program->checkExpandedSize(semantics)))
      return failure();
    DenseSet<Block *> settled;
    for (Block *root : program->getRoots()) {
      FailureOr<HeapModel> model = buildHeapModel(root, semantics);
      if (failed(model))
        return failure();
      scheduleBest(*model, settled, semantics, effects);
    }
    return success();
  }
};
} // namespace
