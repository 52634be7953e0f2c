//===- Schedule.cpp - The xla-memory-schedule pass ------------------------===//

#include "lib/IR/AttrNames.h"
#include "lib/IR/Functions.h"
#include "lib/IR/OpSupport.h"
#include "lib/Semantics/Program.h"
#include "lib/Solvers/LateReads.h"
#include "lib/Transforms/Memory/BodyGraph.h"
#include "lib/Transforms/Memory/MemoryReport.h"
#include "mhlo_ext/Transforms/Passes.h"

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

/// Dependencies that allow only the present order.
static Lists chainAll(Block *body) {
  Lists predecessors;
  for (unsigned op : llvm::seq<unsigned>(body->getOperations().size() - 1))
    predecessors.append(op ? ArrayRef(op - 1) : ArrayRef<unsigned>());
  return predecessors;
}

namespace {
/// Orders the bodies that one root function runs.
class RootScheduler {
public:
  /// Leaves the bodies in `settled` as they are, and adds the others to it.
  RootScheduler(const HeapModel &model, DenseSet<Block *> &settled,
                Semantics &semantics, Effects &effects)
      : model(model), graphs(model.bodies.size()) {
    for (auto [graph, body] : llvm::zip_equal(graphs, model.bodies)) {
      if (settled.insert(body).second)
        graph.emplace(body, semantics, effects);
      predecessors.push_back(graph ? graph->getPredecessors() : chainAll(body));
    }
  }

  std::vector<Order> order(ScheduleAlgorithm algorithm);
  SearchResult search(unsigned effort);
  ArrayRef<Lists> getPredecessors() const { return predecessors; }

private:
  const HeapModel &model;
  std::vector<std::optional<BodyGraph>> graphs;
  std::vector<Lists> predecessors;
};
} // namespace

std::vector<Order> RootScheduler::order(ScheduleAlgorithm algorithm) {
  std::vector<Order> orders = model.getWrittenOrders();
  for (auto [order, graph] : llvm::zip_equal(orders, graphs))
    if (graph && algorithm != ScheduleAlgorithm::Keep)
      order = graph->order(algorithm);
  return orders;
}

SearchResult RootScheduler::search(unsigned effort) {
  // Among equal peaks, XLA's preference holds.
  SmallVector<std::pair<int64_t, std::vector<Order>>> starts;
  for (ScheduleAlgorithm algorithm :
       {ScheduleAlgorithm::List, ScheduleAlgorithm::Dfs,
        ScheduleAlgorithm::PostOrder, ScheduleAlgorithm::Bfs,
        ScheduleAlgorithm::Keep}) {
    std::vector<Order> orders = order(algorithm);
    starts.emplace_back(simulateHeap(model.problem, orders).getPeak(),
                        std::move(orders));
  }
  llvm::stable_sort(starts, llvm::less_first());

  return searchOrders(model.problem, predecessors,
                      llvm::to_vector(llvm::make_second_range(starts)), effort);
}

static bool holdsHlo(func::FuncOp function) {
  return llvm::any_of(function.getOps(),
                      [](Operation &op) { return isHloOnly(&op); });
}

namespace {
struct SchedulePass final
    : mhlo_ext::impl::XlaMemorySchedulePassBase<SchedulePass> {
  using XlaMemorySchedulePassBase::XlaMemorySchedulePassBase;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(schedule(module)))
      return signalPassFailure();
    if (scheduleAlgorithm == ScheduleAlgorithm::Keep)
      return markAllAnalysesPreserved();
    // Other dialects' programs are left with nothing of ours in them.
    if (module->hasAttr(kVersionAttrName) ||
        llvm::any_of(module.getOps<func::FuncOp>(), holdsHlo))
      module->setAttr(kScheduledAttrName, UnitAttr::get(&getContext()));
  }

  LogicalResult schedule(ModuleOp module) {
    Semantics semantics;
    FailureOr<Program> program = Program::analyze(module, semantics);
    if (failed(program))
      return failure();
    Effects effects(module, semantics);
    DenseSet<Block *> settled;
    if (!report.empty()) {
      func::FuncOp entry = findEntry(module);
      if (!entry || !entry.getBody().hasOneBlock())
        return module.emitError(
            "a report needs a public function of one block");
      if (failed(program->checkExpandedSize(semantics)) ||
          failed(scheduleRoot(&entry.front(), report, settled, semantics,
                              effects)))
        return failure();
    }
    if (scheduleAlgorithm == ScheduleAlgorithm::Keep)
      return success();
    if (scheduleAlgorithm != ScheduleAlgorithm::Best) {
      for (Block *body : program->getBodies())
        if (!settled.contains(body))
          reorder(body,
                  BodyGraph(body, semantics, effects).order(scheduleAlgorithm));
      return success();
    }
    if (failed(program->checkExpandedSize(semantics)))
      return failure();
    // The entry has the first say on the bodies that it shares.
    SmallVector<Block *> roots(program->getRoots());
    std::stable_partition(
        roots.begin(), roots.end(),
        [entry = findEntry(module).getOperation()](Block *root) {
          return root->getParentOp() == entry;
        });
    for (Block *root : roots)
      if (!settled.contains(root) &&
          failed(scheduleRoot(root, "", settled, semantics, effects)))
        return failure();
    return success();
  }

  LogicalResult scheduleRoot(Block *root, StringRef reportPath,
                             DenseSet<Block *> &settled, Semantics &semantics,
                             Effects &effects) {
    FailureOr<HeapModel> model = buildHeapModel(root, semantics);
    if (failed(model))
      return failure();
    RootScheduler scheduler(*model, settled, semantics, effects);
    SearchResult found = scheduler.search(effort);
    if (scheduleAlgorithm == ScheduleAlgorithm::Best)
      avoidLateReads(model->problem, scheduler.getPredecessors(), found.orders,
                     effort / 4);
    else
      found.orders = scheduler.order(scheduleAlgorithm);
    if (!reportPath.empty() &&
        failed(writeMemoryReport(getOperation(), reportPath, *model,
                                 scheduler.getPredecessors(), found)))
      return failure();
    for (auto [body, order] : llvm::zip_equal(model->bodies, found.orders))
      reorder(body, order);
    return success();
  }
};
} // namespace
