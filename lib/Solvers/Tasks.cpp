//===- Tasks.cpp - The search for an order, on plain data -----------------===//

#include "lib/Solvers/OrderSearch.h"
#include "mhlo_ext/Solvers/Solvers.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace mlir::mhlo_ext;

static Error check(ArrayRef<Task> tasks) {
  // The search adds sizes up, with room to spare.
  int64_t bytesLeft = int64_t(1) << 60;
  for (auto [index, task] : enumerate(tasks)) {
    if (task.bytes < 0 || (bytesLeft -= task.bytes) < 0)
      return createStringError(
          "task " + Twine(index) + " has " + Twine(task.bytes) +
          " bytes, which is negative or takes the sum past 2^60");
    for (unsigned other : concat<const unsigned>(task.inputs, task.after))
      if (other >= index)
        return createStringError("task " + Twine(index) + " needs task " +
                                 Twine(other) +
                                 ", which does not come before it");
  }
  return Error::success();
}

static std::vector<unsigned> toSet(std::vector<unsigned> list) {
  sort(list);
  list.erase(unique(list), list.end());
  return list;
}

static OrderGraph toGraph(ArrayRef<Task> tasks) {
  OrderGraph graph;
  graph.root = tasks.size() - 1;
  graph.elements = Lists(tasks.size(), {});
  for (auto [index, task] : enumerate(tasks)) {
    std::vector<unsigned> inputs = toSet(task.inputs),
                          after = toSet(task.after);
    erase_if(after,
             [&](unsigned other) { return binary_search(inputs, other); });
    graph.nodes.push_back({task.bytes});
    graph.bufferBytes.push_back(task.bytes);
    graph.operands.append(inputs);
    graph.reads.append(inputs);
    graph.after.append(after);
    if (task.isOutput)
      graph.results.push_back(index);
  }
  return graph;
}

static HeapProblem toProblem(ArrayRef<Task> tasks) {
  HeapProblem problem;
  HeapProblem::Frame frame{0, 0};
  problem.frames = {frame};
  problem.numMoments = frame.getMoment(tasks.size());
  problem.framesRun = Lists(problem.numMoments, {});
  problem.elements = Lists(tasks.size(), {});
  for (unsigned index : seq<unsigned>(tasks.size())) {
    const Task &task = tasks[index];
    problem.values.push_back({task.bytes, frame.getMoment(index)});
    for (unsigned input : toSet(task.inputs)) {
      problem.touches.push_back({input, frame.getMoment(index), true});
      if (task.mayOverwriteInput && tasks[input].bytes == task.bytes)
        problem.reuses.emplace_back(index, input);
    }
    if (task.isOutput)
      problem.touches.push_back({index, frame.getEnd(), true});
  }
  return problem;
}

Expected<TaskOrder> mlir::mhlo_ext::orderTasks(ArrayRef<Task> tasks,
                                               unsigned effort) {
  if (Error error = check(tasks))
    return error;
  if (tasks.empty())
    return TaskOrder();
  Lists predecessors;
  for (const Task &task : tasks) {
    std::vector<unsigned> all = task.inputs;
    append_range(all, task.after);
    predecessors.append(toSet(std::move(all)));
  }
  OrderGraph graph = toGraph(tasks);
  Order written(tasks.size());
  std::iota(written.begin(), written.end(), 0);
  std::vector<Order> starts[] = {
      {written}, {orderList(graph)}, {orderDfs(graph)}};
  SearchResult found =
      searchOrders(toProblem(tasks), predecessors, starts, effort);
  return TaskOrder{std::move(found.orders.front()), found.peak,
                   found.lowerBound};
}
