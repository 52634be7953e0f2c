//===- MinCut.cpp - A minimum cut, by Dinic's algorithm -------------------===//

#include "lib/Solvers/MinCut.h"

using namespace mlir::mhlo_ext;

void MinCut::addEdge(unsigned from, unsigned to, int64_t capacity) {
  if (from == to || from == kSink || to == kSource)
    return;
  if (from == kSource && to == kSink) {
    fixedCost += capacity;
    return;
  }
  edges.push_back({to, capacity});
  edges.push_back({from, 0});
}

void MinCut::clear() {
  numNodes = 2;
  fixedCost = 0;
  edges.clear();
  work = 0;
}

bool MinCut::findLevels() {
  levels.assign(numNodes, kNone);
  levels[kSink] = 0;
  std::vector<unsigned> queue = {kSink};
  for (size_t next = 0; next < queue.size(); ++next) {
    // In a large network, a level's nodes are each a few cache misses apart.
    constexpr size_t kAhead = 8;
    if (next + 2 * kAhead < queue.size()) {
      LLVM_PREFETCH(leaving[queue[next + 2 * kAhead]].data(), 0, 3);
      for (unsigned edge : leaving[queue[next + kAhead]])
        LLVM_PREFETCH(&edges[edge], 0, 3);
    }
    unsigned node = queue[next];
    work += leaving[node].size();
    for (unsigned edge : leaving[node]) {
      unsigned from = edges[edge].to;
      if (levels[from] != kNone || edges[edge ^ 1].spare == 0)
        continue;
      levels[from] = levels[node] + 1;
      if (from != kSource)
        queue.push_back(from);
    }
  }
  return levels[kSource] != kNone;
}

/// From the source it takes any edge, not only the shortest way. That serves
/// paths of many lengths in one phase.
int64_t MinCut::pushBlockingFlow(uint64_t maxWork) {
  std::vector<unsigned> numTried(numNodes), path;
  int64_t total = 0;
  while (true) {
    unsigned node = path.empty() ? kSource : edges[path.back()].to;
    if (node == kSink) {
      auto narrowest = llvm::min_element(path, [&](unsigned a, unsigned b) {
        return edges[a].spare < edges[b].spare;
      });
      int64_t flow = edges[*narrowest].spare;
      for (unsigned edge : path) {
        edges[edge].spare -= flow;
        edges[edge ^ 1].spare += flow;
      }
      total += flow;
      work += path.size();
      if (work > maxWork)
        return total;
      path.erase(narrowest, path.end());
    } else if (numTried[node] < leaving[node].size()) {
      ++work;
      unsigned edge = leaving[node][numTried[node]];
      unsigned to = edges[edge].to;
      if (edges[edge].spare > 0 && to != kSource && levels[to] != kNone &&
          (node == kSource || levels[to] < levels[node]))
        path.push_back(edge);
      else
        ++numTried[node];
    } else if (node == kSource) {
      return total;
    } else {
      levels[node] = kNone;
      path.pop_back();
    }
  }
}

void MinCut::listEdges() {
  leaving = Lists::group(numNodes, edges.size(),
                         [&](unsigned edge) { return edges[edge ^ 1].to; });
}

/// What must be on the source's side gets an edge from it. Else the paths
/// through a deep such set would take a phase for each of their lengths.
void MinCut::widenSource() {
  llvm::BitVector isTied(numNodes);
  std::vector<unsigned> stack = {kSource};
  size_t numEdges = edges.size();
  while (!stack.empty()) {
    unsigned node = stack.back();
    stack.pop_back();
    for (unsigned edge : leaving[node]) {
      unsigned to = edges[edge].to;
      if (edges[edge].spare != kUncuttable || isTied[to])
        continue;
      isTied.set(to);
      stack.push_back(to);
      if (node != kSource)
        addEdge(kSource, to, kUncuttable);
    }
  }
  if (edges.size() > numEdges)
    listEdges();
}

int64_t MinCut::solve(uint64_t maxWork) {
  listEdges();
  widenSource();
  int64_t cost = fixedCost;
  while (findLevels() && work <= maxWork)
    cost += pushBlockingFlow(maxWork);
  return cost;
}

llvm::BitVector MinCut::getSourceSide(llvm::ArrayRef<unsigned> wanted) const {
  // Every set that no spare capacity leaves is a minimum cut. The nodes that
  // still have a level reach the sink, and so are in none.
  llvm::BitVector side(numNodes);
  std::vector<unsigned> stack = {kSource};
  llvm::copy_if(wanted, std::back_inserter(stack),
                [&](unsigned node) { return levels[node] == kNone; });
  while (!stack.empty()) {
    unsigned node = stack.back();
    stack.pop_back();
    if (side[node])
      continue;
    side.set(node);
    for (unsigned edge : leaving[node])
      if (edges[edge].spare > 0)
        stack.push_back(edges[edge].to);
  }
  return side;
}
