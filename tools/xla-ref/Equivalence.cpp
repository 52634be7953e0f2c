#include "Equivalence.h"

#include "Failure.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace xla::ref {

namespace {
/// Numbers values so that equal numbers mean the same computation, whatever the
/// order, layouts, copies, domains, barriers and repeated ops.
class ValueNumbering {
public:
  /// The numbers of a computation's results, then of its effects.
  std::string signature(const HloComputation &computation) {
    if (auto known = signatures.find(&computation); known != signatures.end())
      return known->second;
    std::multiset<int> effects;
    for (const HloInstruction *op : computation.MakeInstructionPostOrder()) {
      leaves[op] = number(*op);
      if (op->HasSideEffect())
        effects.insert(leaves[op].begin(), leaves[op].end());
    }
    return signatures[&computation] =
               absl::StrJoin(leaves[computation.root_instruction()], ",") +
               "!" + absl::StrJoin(effects, ",");
  }

private:
  std::vector<int> number(const HloInstruction &op) {
    std::vector<int> operands;
    for (const HloInstruction *operand : op.operands())
      absl::c_copy(leaves[operand], std::back_inserter(operands));
    int64_t count = ShapeUtil::GetLeafCount(op.shape());
    switch (op.opcode()) {
    case HloOpcode::kTuple:
    case HloOpcode::kCopy:
    case HloOpcode::kDomain:
    case HloOpcode::kOptimizationBarrier:
      return operands;
    case HloOpcode::kGetTupleElement: {
      auto first = operands.begin();
      for (int64_t i = 0; i < op.tuple_index(); ++i)
        first +=
            ShapeUtil::GetLeafCount(op.operand(0)->shape().tuple_shapes(i));
      return {first, first + count};
    }
    default:
      int id = intern(describe(op) + absl::StrJoin(operands, ","));
      std::vector<int> results;
      results.reserve(count);
      for (int64_t i = 0; i < count; ++i)
        results.push_back(intern(absl::StrCat(id, "#", i)));
      return results;
    }
  }

  std::string describe(const HloInstruction &op) {
    std::string text = absl::StrCat(HloOpcodeString(op.opcode()),
                                    ShapeUtil::HumanString(op.shape()));
    HloPrintOptions options;
    options
        .set_print_subcomputation_mode(
            HloPrintOptions::PrintSubcomputationMode::kOff)
        .set_print_control_dependencies(false);
    for (const std::string &attribute : op.ExtraAttributesToString(options))
      if (!absl::StartsWith(attribute, "channel_id="))
        text += attribute + ";";
    for (const HloComputation *callee : op.called_computations())
      text += "{" + signature(*callee) + "}";
    if (op.opcode() == HloOpcode::kParameter)
      absl::StrAppend(&text, op.parameter_number(), ";");
    if (op.opcode() == HloOpcode::kConstant)
      text += op.literal().ToStringWithoutShape();
    if (op.opcode() == HloOpcode::kBitcast)
      text += op.shape().ToString(true) + op.operand(0)->shape().ToString(true);
    return text;
  }

  int intern(const std::string &key) {
    return numbers.emplace(key, numbers.size()).first->second;
  }

  std::unordered_map<std::string, int> numbers;
  std::map<const HloInstruction *, std::vector<int>> leaves;
  std::map<const HloComputation *, std::string> signatures;
};
} // namespace

void checkSame(const HloModule &module, const HloModule &original) {
  if (module.entry_computation_layout().ToString() !=
      original.entry_computation_layout().ToString())
    fail("the entry layouts differ");
  if (module.input_output_alias_config().ToString() !=
      original.input_output_alias_config().ToString())
    fail("the aliasing differs");
  ValueNumbering numbering;
  if (numbering.signature(*module.entry_computation()) !=
      numbering.signature(*original.entry_computation()))
    fail("the modules compute different things");
}

} // namespace xla::ref
