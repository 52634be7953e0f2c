//===- BodyGraph.cpp - A body as an ordering problem ----------------------===//

#include "lib/Transforms/Memory/BodyGraph.h"

#include "lib/IR/CheckSupport.h"
#include "lib/Semantics/Program.h"
#include "lib/Transforms/Memory/BufferTrees.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
class GraphBuilder {
public:
  GraphBuilder(OrderGraph &graph, Semantics &semantics)
      : graph(graph), semantics(semantics), trees(semantics) {}

  void addParameter(Value value);
  void addOp(Operation *op);
  void finish(Operation *terminator);

private:
  /// Takes the buffers that were made since the last node as this one's.
  void addNode(OrderGraph::Node node, ValueRange results,
               ArrayRef<Value> operands, ValueRange after);

  OrderGraph &graph;
  Semantics &semantics;
  BufferTrees trees;
  DenseMap<Value, unsigned> producers;
};
} // namespace

void GraphBuilder::addNode(OrderGraph::Node node, ValueRange results,
                           ArrayRef<Value> operands, ValueRange after) {
  // Sizes too large to add up count as nothing; the order is legal all the
  // same.
  for (const auto &buffer :
       llvm::drop_begin(trees.buffers, graph.bufferBytes.size())) {
    graph.bufferBytes.push_back(
        node.isWeightless || !trees.sizesFit() ? 0 : buffer.bytes);
    node.bytes += graph.bufferBytes.back();
  }
  if (results.size() == 1) {
    Type type = results.front().getType();
    node.isScalar =
        isa<RankedTensorType>(type) &&
        llvm::all_of(getShape(type), [](int64_t size) { return size == 1; });
    if (NameLoc named = getInstructionLoc(results.front().getLoc()))
      node.name = named.getName();
  }

  // A value from an enclosing body has no node, and is there all along.
  llvm::SmallSetVector<unsigned, 4> inputs, predecessors, reads;
  for (Value operand : operands) {
    if (auto found = producers.find(operand); found != producers.end()) {
      inputs.insert(found->second);
      reads.insert(trees.lookup(operand));
    }
  }
  for (Value value : after)
    if (auto found = producers.find(value); found != producers.end())
      predecessors.insert(found->second);
  graph.operands.append(inputs.getArrayRef());
  graph.after.append(predecessors.getArrayRef());
  graph.reads.append(reads.getArrayRef());
  for (Value result : results)
    producers[result] = graph.nodes.size();
  graph.nodes.push_back(node);
}

void GraphBuilder::addParameter(Value value) {
  trees.create(value);
  OrderGraph::Node node;
  node.isWeightless = true;
  addNode(node, value, {}, {});
  ++graph.numParameters;
}

void GraphBuilder::addOp(Operation *op) {
  OpTraits traits = semantics.getTraits(op);
  SmallVector<Value> operands(getDataOperands(op));
  size_t numData = operands.size();
  forEachCapture(op, [&](OpOperand &use) { operands.push_back(use.get()); });
  for (Value operand : ArrayRef(operands).take_front(numData)) {
    if (trees.lookup(operand) != kNone)
      continue;
    trees.create(operand);
    graph.bufferBytes.resize(trees.buffers.size());
  }
  trees.define(op, traits.flow);
  OrderGraph::Node node;
  node.isWeightless = traits.flow == Flow::Constant;
  node.urgency = traits.urgency;
  addNode(node, op->getResults(), operands,
          op->getOperands().drop_front(numData));
}

void GraphBuilder::finish(Operation *terminator) {
  SmallVector<Value> results(terminator->getOperands());
  forEachCapture(terminator,
                 [&](OpOperand &use) { results.push_back(use.get()); });
  // Several results are like the tuple that HLO would return.
  if (results.size() == 1 && producers.contains(results.front())) {
    graph.root = producers.at(results.front());
  } else {
    graph.root = graph.nodes.size();
    addNode({}, {}, results, {});
  }
  for (Value result : results)
    if (producers.contains(result))
      graph.results.push_back(trees.lookup(result));
  graph.elements = std::move(trees.elements);
}

BodyGraph::BodyGraph(Block *body, Semantics &semantics, Effects &effects) {
  GraphBuilder builder(graph, semantics);
  for (Value argument : body->getArguments())
    builder.addParameter(argument);
  for (Operation &op : llvm::drop_end(*body)) {
    if (effects.isOrdered(&op))
      effectful.push_back(numOps);
    builder.addOp(&op);
    ++numOps;
  }
  builder.finish(&body->back());
}

Order BodyGraph::run(const OrderGraph &input,
                     ScheduleAlgorithm algorithm) const {
  Order nodes = algorithm == ScheduleAlgorithm::List  ? orderList(input)
                : algorithm == ScheduleAlgorithm::Dfs ? orderDfs(input)
                : algorithm == ScheduleAlgorithm::Bfs ? orderBfs(input)
                                                      : orderPostOrder(input);
  Order ops;
  for (unsigned node : nodes)
    if (node >= graph.numParameters && node < graph.numParameters + numOps)
      ops.push_back(node - graph.numParameters);
  return ops;
}

Lists BodyGraph::chainEffects() const {
  Lists lists;
  const unsigned first = graph.numParameters;
  for (size_t node = 0, next = 1; node < graph.nodes.size(); ++node) {
    SmallVector<unsigned> after(graph.after[node]);
    if (next < effectful.size() && node == first + effectful[next])
      after.push_back(first + effectful[next++ - 1]);
    lists.append(after);
  }
  return lists;
}

Order BodyGraph::order(ScheduleAlgorithm algorithm) {
  Order free = run(graph, algorithm);
  auto isEffectful = [&](unsigned op) {
    return llvm::binary_search(effectful, op);
  };
  if (llvm::equal(llvm::make_filter_range(free, isEffectful), effectful))
    return free;
  if (!chained) {
    chained = graph;
    chained->after = chainEffects();
  }
  return run(*chained, algorithm);
}

Lists BodyGraph::getPredecessors() const {
  Lists predecessors, after = chainEffects();
  const unsigned first = graph.numParameters;
  for (size_t op = 0; op < numOps; ++op) {
    SmallVector<unsigned> inputs;
    for (unsigned node : llvm::concat<const unsigned>(
             graph.operands[first + op], after[first + op]))
      if (node >= first)
        inputs.push_back(node - first);
    llvm::sort(inputs);
    predecessors.append(inputs);
  }
  return predecessors;
}
