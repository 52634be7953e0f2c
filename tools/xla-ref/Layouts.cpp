#include "Layouts.h"

#include "Failure.h"
#include "xla/service/layout_assignment.h"
#include <vector>

namespace xla::ref {

static bool samePhysicalOrder(const Shape &a, const Shape &b) {
  return !a.IsArray() || Layout::Equal().MinorToMajorOnly()(
                             ShapeUtil::DropDegenerateDimensions(a).layout(),
                             ShapeUtil::DropDegenerateDimensions(b).layout());
}

/// A copy to another layout, or a transpose or reshape that is no bitcast.
static bool movesData(const HloInstruction &op) {
  if (op.operand_count() != 1 || !op.shape().IsArray())
    return false;
  const Shape &from = op.operand(0)->shape();
  switch (op.opcode()) {
  case HloOpcode::kCopy:
    return !samePhysicalOrder(from, op.shape());
  case HloOpcode::kReshape:
    return !ShapeUtil::ReshapeIsBitcast(from, op.shape());
  case HloOpcode::kTranspose:
    return !samePhysicalOrder(
        ShapeUtil::PermuteDimensions(op.dimensions(), from), op.shape());
  default:
    return false;
  }
}

/// XLA's verifier lets a broadcast permute its operand; its layout assignment
/// does not.
static bool broadcastPermutes(const HloInstruction &op) {
  if (op.opcode() != HloOpcode::kBroadcast)
    return false;
  Shape wanted = op.operand(0)->shape();
  wanted.mutable_layout()->clear_minor_to_major();
  for (int64_t dimension : op.shape().layout().minor_to_major())
    for (size_t i = 0; i < op.dimensions().size(); ++i)
      if (op.dimensions(i) == dimension)
        wanted.mutable_layout()->add_minor_to_major(i);
  return !samePhysicalOrder(wanted, op.operand(0)->shape());
}

Moves countMoves(const HloModule &module) {
  Moves moves;
  auto add = [&](const Shape &shape) {
    ++moves.count;
    moves.bytes += ShapeUtil::ByteSizeOf(shape);
  };
  for (const HloComputation *computation : module.computations())
    for (const HloInstruction *op : computation->instructions()) {
      if (movesData(*op))
        add(op->shape());
      if (broadcastPermutes(*op))
        add(op->operand(0)->shape());
    }
  return moves;
}

static Shape withConvolutionLayout(const Target &target, Shape shape,
                                   int64_t outer, int64_t channel,
                                   absl::Span<const int64_t> spatial) {
  std::vector<int64_t> majorToMinor(spatial.begin(), spatial.end());
  majorToMinor.insert(target.convolution == "nchw" ? majorToMinor.begin()
                                                   : majorToMinor.end(),
                      channel);
  majorToMinor.insert(majorToMinor.begin(), outer);
  *shape.mutable_layout() =
      LayoutUtil::MakeLayoutFromMajorToMinor(majorToMinor);
  return shape;
}

/// The shapes demanded of an op's operands and, last, of its result; none if it
/// is free.
static std::vector<Shape> demandedShapes(const Target &target,
                                         const HloInstruction &op) {
  std::vector<Shape> shapes;
  if (op.opcode() == HloOpcode::kConvolution && !target.convolution.empty()) {
    const ConvolutionDimensionNumbers &d = op.convolution_dimension_numbers();
    shapes = {withConvolutionLayout(
                  target, op.operand(0)->shape(), d.input_batch_dimension(),
                  d.input_feature_dimension(), d.input_spatial_dimensions()),
              withConvolutionLayout(target, op.operand(1)->shape(),
                                    d.kernel_output_feature_dimension(),
                                    d.kernel_input_feature_dimension(),
                                    d.kernel_spatial_dimensions()),
              withConvolutionLayout(
                  target, op.shape(), d.output_batch_dimension(),
                  d.output_feature_dimension(), d.output_spatial_dimensions())};
  } else if (target.opcodes.count(std::string(HloOpcodeString(op.opcode()))) &&
             op.shape().IsArray()) {
    for (const HloInstruction *operand : op.operands())
      shapes.push_back(LayoutUtil::GetWithDefaultLayout(operand->shape()));
    shapes.push_back(LayoutUtil::GetWithDefaultLayout(op.shape()));
  }
  return shapes;
}

namespace {
/// XLA's algorithm, unchanged, under a target's demands.
class TargetLayoutAssignment : public LayoutAssignment {
public:
  TargetLayoutAssignment(ComputationLayout *entry, Target target)
      : LayoutAssignment(entry), target(std::move(target)) {}

protected:
  absl::Status AddBackendConstraints(LayoutConstraints *constraints) override {
    for (HloInstruction *op : constraints->computation()->instructions()) {
      std::vector<Shape> shapes = demandedShapes(target, *op);
      if (shapes.empty())
        continue;
      for (int64_t i = 0; i < op->operand_count(); ++i)
        check(SetOperandLayout(shapes[i], op, i));
      check(SetInstructionLayout(shapes.back(), op));
    }
    return absl::OkStatus();
  }

private:
  Target target;
};
} // namespace

void assignLayouts(HloModule &module, const Target &target) {
  TargetLayoutAssignment assignment(module.mutable_entry_computation_layout(),
                                    target);
  take(assignment.Run(&module, {}));
}

void checkTarget(const HloModule &module, const Target &target) {
  for (const HloComputation *computation : module.computations())
    for (const HloInstruction *op : computation->instructions()) {
      std::vector<Shape> shapes = demandedShapes(target, *op);
      for (size_t i = 0; i < shapes.size(); ++i)
        if (!samePhysicalOrder(
                shapes[i],
                (i + 1 < shapes.size() ? op->operand(i) : op)->shape()))
          fail("the target's layout is not met at " + std::string(op->name()));
    }
  const HloComputation &entry = *module.entry_computation();
  const ComputationLayout &declared = module.entry_computation_layout();
  bool met = declared.result_layout().MatchesLayoutInShape(
      entry.root_instruction()->shape(), true);
  for (int64_t i = 0; i < entry.num_parameters(); ++i)
    met &= declared.parameter_layout(i).MatchesLayoutInShape(
        entry.parameter_instruction(i)->shape(), true);
  if (!met)
    fail("the entry computation does not have its declared layouts");
}

} // namespace xla::ref
