//===- Schedule.cpp - The xla-memory-schedule pass ------------------------===//

#include "lib/Solvers/LateReads.h"
#include "lib/Transforms/Memory/Destinations.h"
#include "lib/Transforms/Memory/MemoryReport.h"
#include "lib/Transforms/Memory/RootScheduler.h"
#include "mhlo_ext/Transforms/Passes.h"

namespace mlir::mhlo_ext {
#define GEN_PASS_DEF_XLAMEMORYSCHEDULEPASS
#include "mhlo_ext/Passes.h.inc"
} // namespace mlir::mhlo_ext

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
struct SchedulePass final
    : mhlo_ext::impl::XlaMemorySchedulePassBase<SchedulePass> {
  using XlaMemorySchedulePassBase::XlaMemorySchedulePassBase;

  void runOnOperation() override {
    if (failed(schedule(getOperation())))
      return signalPassFailure();
    if (scheduleAlgorithm == ScheduleAlgorithm::Keep)
      return markAllAnalysesPreserved();
    markScheduled(getOperation());
  }

  LogicalResult schedule(ModuleOp module) {
    Semantics semantics;
    if (scheduleAlgorithm != ScheduleAlgorithm::Keep)
      unshareDestinations(module, semantics);
    FailureOr<Program> program = Program::analyze(module, semantics);
    if (failed(program))
      return failure();
    Effects effects(module, semantics);
    DenseSet<Block *> settled;
    if (!report.empty()) {
      Block *entry = getReportedBody(module);
      if (!entry || failed(program->checkExpandedSize(semantics)) ||
          failed(scheduleRoot(entry, report, settled, semantics, effects)))
        return failure();
    }
    if (scheduleAlgorithm == ScheduleAlgorithm::Keep)
      return success();
    if (scheduleAlgorithm != ScheduleAlgorithm::Best) {
      for (Block *body : program->getBodies()) {
        if (settled.contains(body))
          continue;
        BodyGraph graph(body, semantics, effects);
        graph.apply(graph.order(scheduleAlgorithm));
      }
      return success();
    }
    if (failed(program->checkExpandedSize(semantics)))
      return failure();
    for (Block *root : getRootsFromEntry(module, *program))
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
    settled.insert_range(model->bodies);
    SearchResult found = scheduler.search(effort);
    if (scheduleAlgorithm == ScheduleAlgorithm::Best)
      avoidLateReads(model->problem, scheduler.getPredecessors(), found.orders,
                     effort);
    else
      found.orders = scheduler.order(scheduleAlgorithm);
    if (!reportPath.empty() &&
        failed(writeMemoryReport(getOperation(), reportPath,
                                 {*model, scheduler.getPredecessors(), found,
                                  model->measureWritten().getPeak()},
                                 semantics)))
      return failure();
    scheduler.apply(found.orders);
    return success();
  }
};
} // namespace
