#include "Commands.h"

#include "Equivalence.h"
#include "Evaluation.h"
#include "Failure.h"
#include "Layouts.h"
#include "ModuleText.h"
#include "absl/strings/str_split.h"
#include "xla/hlo/ir/hlo_sharding_metadata.h"
#include "xla/hlo/transforms/simplifiers/flatten_call_graph.h"
#include "xla/hlo/transforms/simplifiers/hlo_dce.h"
#include "xla/hlo/transforms/simplifiers/hlo_memory_scheduler.h"
#include "xla/hlo/transforms/simplifiers/tuple_simplifier.h"
#include "xla/service/call_inliner.h"
#include "xla/service/heap_simulator/heap_simulator.h"
#include "xla/service/hlo_cost_analysis.h"
#include "xla/service/hlo_cse.h"
#include "xla/service/hlo_domain_isolator.h"
#include "xla/service/hlo_domain_remover.h"
#include "xla/service/hlo_domain_verifier.h"
#include "xla/service/hlo_graph_dumper.h"
#include "xla/service/hlo_verifier.h"
#include "xla/service/layout_assignment.h"
#include <iomanip>

namespace xla::ref {

static int64_t bufferBytes(const BufferValue &buffer) {
  return ShapeUtil::ByteSizeOf(buffer.shape(), 8);
}

static int64_t peakBytes(const HloModule &module) {
  return take(
      HeapSimulator::MinimumMemoryForModule(module.schedule(), bufferBytes));
}

static void verify(HloModule &module, bool layoutSensitive) {
  HloPredicate canChangeLayout = nullptr;
  if (layoutSensitive)
    canChangeLayout = LayoutAssignment::InstructionCanChangeLayout;
  HloVerifier verifier(layoutSensitive, /*allow_mixed_precision=*/true,
                       canChangeLayout);
  take(verifier.Run(&module, {}));
  if (module.has_schedule())
    check(module.schedule().Verify());
}

static int64_t countOpcode(const HloModule &module, HloOpcode opcode) {
  int64_t count = 0;
  for (const HloComputation *computation : module.computations())
    for (const HloInstruction *op : computation->instructions())
      count += op->opcode() == opcode;
  return count;
}

static ModuleSchedulerAlgorithm schedulerNamed(const std::string &name) {
  if (name.empty() || name == "default")
    return {};
  if (name == "list")
    return ComputationSchedulerToModuleScheduler(ListMemoryScheduler);
  if (name == "dfs")
    return ComputationSchedulerToModuleScheduler(DFSMemoryScheduler);
  if (name == "bfs")
    return ComputationSchedulerToModuleScheduler(BFSMemoryScheduler);
  if (name == "postorder")
    return ComputationSchedulerToModuleScheduler(PostOrderMemoryScheduler);
  fail("unknown algorithm " + name);
}

static void cleanUp(HloModule &module, bool layoutSensitive) {
  take(TupleSimplifier().Run(&module, {}));
  take(HloCSE(layoutSensitive).Run(&module, {}));
  take(HloDCE().Run(&module, {}));
}

static void reportMoves(const HloModule &module, Report &report) {
  Moves moves = countMoves(module);
  report.add("moves", moves.count);
  report.add("moved_bytes", moves.bytes);
}

void runCommand(const std::string &command, HloModule &module, Options &options,
                Report &report) {
  Target target{absl::StrSplit(options["pin"], ',', absl::SkipEmpty()),
                options["conv"]};
  if (command == "verify") {
    verify(module, options.count("layouts"));
    if (countOpcode(module, HloOpcode::kDomain))
      take(HloDomainVerifier({}).Run(&module, {}));
    report.add("domains", countOpcode(module, HloOpcode::kDomain));
  } else if (command == "print" || command == "dot") {
    // These only produce output.
  } else if (command == "same") {
    std::unique_ptr<HloModule> original =
        parseModule(readWithoutFrameTables(options["as"]));
    separateChannels(*original);
    checkSame(module, *original);
  } else if (command == "inline") {
    module.clear_schedule();
    take(CallInliner().Run(&module, {}));
    take(FlattenCallGraph().Run(&module, {}));
    cleanUp(module, /*layoutSensitive=*/false);
  } else if (command == "peak") {
    if (!module.has_schedule())
      fail("the module is not marked is_scheduled=true");
    verify(module, /*layoutSensitive=*/false);
    report.add("peak_bytes", peakBytes(module));
  } else if (command == "cost") {
    HloCostAnalysis analysis(
        [](const Shape &shape) { return ShapeUtil::ByteSizeOf(shape, 8); });
    check(module.entry_computation()->Accept(&analysis));
    report.add("flops", static_cast<int64_t>(analysis.flop_count() +
                                             analysis.transcendental_count()));
    report.add("bytes_accessed",
               static_cast<int64_t>(analysis.bytes_accessed()));
  } else if (command == "schedule") {
    module.clear_schedule();
    report.time("pass_seconds", [&] {
      check(module.set_schedule(take(ScheduleModule(
          &module, bufferBytes, schedulerNamed(options["algorithm"])))));
    });
    report.add("peak_bytes", peakBytes(module));
  } else if (command == "isolate") {
    HloDomainIsolator isolator([] { return ShardingDomainCreator(); });
    report.time("pass_seconds", [&] { take(isolator.Run(&module, {})); });
    report.add("domains", countOpcode(module, HloOpcode::kDomain));
    if (options.count("then-remove")) {
      HloDomainRemover remover(ShardingMetadata::KindName(),
                               ShardingMetadata::NormalizeShardingDomain);
      report.time("remove_seconds", [&] { take(remover.Run(&module, {})); });
    }
  } else if (command == "layout") {
    module.clear_schedule();
    report.time("pass_seconds", [&] { assignLayouts(module, target); });
    // As XLA's pipelines do: merges duplicate copies.
    cleanUp(module, /*layoutSensitive=*/true);
    reportMoves(module, report);
  } else if (command == "moves") {
    verify(module, /*layoutSensitive=*/true);
    checkTarget(module, target);
    reportMoves(module, report);
  } else if (command == "run") {
    report.add("result_hash", std::quoted(resultHash(module)));
  } else {
    fail("unknown command " + command);
  }
}

std::string renderOutput(const std::string &command, HloModule &module,
                         const Options &options, Report &report) {
  std::string text;
  if (command != "dot")
    escapeFrontendAttributes(module);
  report.time("print_seconds", [&] {
    if (command == "dot") {
      DebugOptions debug;
      debug.set_xla_hlo_graph_sharding_color(options.count("sharding-color"));
      text = take(RenderGraph(*module.entry_computation(), module.name(), debug,
                              RenderedGraphFormat::kDot));
    } else {
      text = printModule(module);
    }
  });
  return text;
}

} // namespace xla::ref
