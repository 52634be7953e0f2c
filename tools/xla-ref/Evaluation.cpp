#include "Evaluation.h"

#include "Failure.h"
#include "xla/hlo/evaluator/hlo_evaluator.h"
#include "xla/literal_util.h"
#include <random>
#include <vector>

namespace xla::ref {

/// Removes the identities that the evaluator lacks.
static void removeShardingOps(HloModule &module) {
  for (HloComputation *computation : module.computations())
    for (HloInstruction *op : computation->MakeInstructionPostOrder())
      if (op->opcode() == HloOpcode::kDomain ||
          op->IsCustomCall({"Sharding", "xla.sdy.FuncResultSharding"})) {
        check(op->ReplaceAllUsesWithDifferentShape(op->mutable_operand(0)));
        check(op->DropAllControlDeps());
        check(computation->RemoveInstruction(op));
      }
}

std::string resultHash(HloModule &module) {
  removeShardingOps(module);
  std::string results;
  for (int seed = 0; seed < 8; ++seed) {
    std::minstd_rand0 engine(12345 + 7919 * seed);
    std::vector<Literal> arguments;
    for (const HloInstruction *parameter :
         module.entry_computation()->parameter_instructions()) {
      Literal value = take(
          MakeFakeLiteral(LayoutUtil::GetWithDefaultLayout(parameter->shape()),
                          &engine, std::pair<int64_t, int64_t>(0, 3), false,
                          false, false, std::nullopt));
      arguments.push_back(value.Relayout(parameter->shape()));
    }
    std::vector<const Literal *> pointers;
    pointers.reserve(arguments.size());
    for (const Literal &argument : arguments)
      pointers.push_back(&argument);
    results +=
        take(HloEvaluator().Evaluate(*module.entry_computation(), pointers))
            .ToStringWithoutShape();
  }
  return std::to_string(std::hash<std::string>()(results));
}

} // namespace xla::ref
