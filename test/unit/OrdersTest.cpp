//===- OrdersTest.cpp - The schedulers, on seeded random graphs -----------===//

#include "lib/Solvers/Orders.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

#include "gtest/gtest.h"

#include <map>
#include <random>
#include <set>

using namespace mlir::mhlo_ext;

/// Arrays, tuples of them, elements of tuples, and ops that pass a value on.
static OrderGraph makeRandomGraph(unsigned seed) {
  std::mt19937 random(seed);
  OrderGraph graph;
  graph.numParameters = 1 + random() % 3;
  std::vector<unsigned> bufferOf;
  auto addBuffer = [&](int64_t bytes, llvm::ArrayRef<unsigned> elements) {
    graph.bufferBytes.push_back(bytes);
    graph.elements.append(elements);
    graph.nodes.back().bytes = bytes;
    bufferOf.push_back(graph.bufferBytes.size() - 1);
  };
  for (unsigned node : llvm::seq<unsigned>(8 + random() % 40)) {
    graph.nodes.emplace_back();
    llvm::SmallSetVector<unsigned, 4> operands, reads, after;
    unsigned kind = random() % 6;
    if (node >= graph.numParameters) {
      for (unsigned count = kind < 2 ? 1 : 1 + random() % 3; count > 0; --count)
        operands.insert(random() % node);
      if (random() % 8 == 0)
        after.insert(random() % node);
    }
    for (unsigned operand : operands)
      reads.insert(bufferOf[operand]);

    if (node < graph.numParameters) {
      addBuffer(0, {});
    } else if (llvm::ArrayRef<unsigned> elements =
                   graph.elements[reads.front()];
               kind < 2) {
      bufferOf.push_back(elements.empty() || kind
                             ? reads.front()
                             : elements[random() % elements.size()]);
    } else if (kind == 2) {
      addBuffer(8 * reads.size(), reads.getArrayRef());
    } else {
      addBuffer(16 << random() % 4, {});
    }
    graph.operands.append(operands.getArrayRef());
    graph.after.append(after.getArrayRef());
    graph.reads.append(reads.getArrayRef());
  }
  graph.root = graph.nodes.size() - 1;
  graph.results = {bufferOf.back()};
  return graph;
}

static void collect(const OrderGraph &graph, unsigned buffer,
                    std::set<unsigned> &found) {
  if (found.insert(buffer).second)
    for (unsigned element : graph.elements[buffer])
      collect(graph, element, found);
}

/// The list scheduler's rules, with every score summed afresh.
static Order orderListSlowly(const OrderGraph &graph) {
  std::vector<std::set<unsigned>> reads(graph.nodes.size() + 1);
  for (unsigned node : llvm::seq(graph.reads.size()))
    for (unsigned buffer : graph.reads[node])
      collect(graph, buffer, reads[node]);
  collect(graph, graph.results.front(), reads.back());
  std::vector<int> counts(graph.bufferBytes.size());
  for (const std::set<unsigned> &buffers : reads)
    for (unsigned buffer : buffers)
      ++counts[buffer];

  Readiness readiness(graph);
  std::map<unsigned, std::tuple<int64_t, size_t, unsigned>> ready;
  unsigned numTickets = 0;
  auto rescore = [&](unsigned node) {
    int64_t bytes = -graph.nodes[node].bytes;
    for (unsigned buffer : reads[node])
      bytes += counts[buffer] == 1 ? graph.bufferBytes[buffer] : 0;
    if (!ready.count(node) || std::get<0>(ready[node]) != bytes)
      ready[node] = {bytes, readiness.getUsers(node).size(), numTickets++};
  };
  llvm::for_each(readiness.getSources(), rescore);
  Order order;
  while (!ready.empty()) {
    unsigned node = llvm::max_element(ready, llvm::less_second())->first;
    ready.erase(node);
    order.push_back(node);
    bool reachedOne = false;
    for (unsigned buffer : reads[node])
      reachedOne |= --counts[buffer] == 1;
    readiness.run(node, rescore);
    for (unsigned operand : graph.operands[node])
      for (unsigned user : readiness.getUsers(operand))
        if (reachedOne && ready.count(user))
          rescore(user);
  }
  return order;
}

static bool isLegal(const OrderGraph &graph, const Order &order) {
  std::vector<bool> hasRun(graph.nodes.size());
  for (unsigned node : order) {
    for (unsigned input :
         llvm::concat<const unsigned>(graph.operands[node], graph.after[node]))
      if (!hasRun[input])
        return false;
    if (hasRun[node])
      return false;
    hasRun[node] = true;
  }
  return order.size() == graph.nodes.size();
}

TEST(Orders, EachIsLegal) {
  for (unsigned seed : llvm::seq(2000U)) {
    OrderGraph graph = makeRandomGraph(seed);
    for (auto algorithm : {orderPostOrder, orderDfs, orderBfs, orderList})
      ASSERT_TRUE(isLegal(graph, algorithm(graph))) << "seed " << seed;
  }
}

TEST(Orders, ListEqualsItsDefinition) {
  for (unsigned seed : llvm::seq(5000U)) {
    OrderGraph graph = makeRandomGraph(seed);
    ASSERT_EQ(orderList(graph), orderListSlowly(graph)) << "seed " << seed;
  }
}
