//===- Leases.cpp - Memory in the form that a cut can price ---------------===//
//
// Wherever this simplifies, it leaves a use or a value out. That can only lower
// the bytes, so a bound on the leases is a bound on the heap.
//
//===----------------------------------------------------------------------===//

#include "lib/Solvers/Leases.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"

using namespace mlir::mhlo_ext;
using llvm::ArrayRef;
using Uses = Moments::Uses;

namespace {
struct Lease {
  int64_t bytes;
  unsigned start;
  Uses uses;
};
} // namespace

/// Turns the values of one buffer, from the last to the first, into leases that
/// never overlap.
static std::vector<Lease> chainBuffer(ArrayRef<unsigned> values,
                                      const HeapProblem &problem,
                                      const Moments &moments,
                                      ArrayRef<Uses> uses,
                                      std::vector<int64_t> &handovers) {
  std::vector<Lease> chain;
  std::vector<unsigned> takeovers;
  bool isBehindConstant = false;
  for (unsigned value : llvm::reverse(values)) {
    auto [bytes, born] = problem.values[value];
    bool comesFirst =
        chain.empty() || moments.isNeverAfter(born, chain.back().start);
    // A constant takes no memory, yet ends the life of the value before it.
    if (bytes == 0 && (chain.empty() || !comesFirst))
      return {};
    isBehindConstant |= bytes == 0;
    if (isBehindConstant || !comesFirst)
      continue;
    if (chain.empty()) {
      chain.push_back({bytes, born, uses[value]});
      continue;
    }
    unsigned next = chain.back().start;
    if (llvm::any_of(uses[value], [&](unsigned use) {
          return moments.isNeverAfter(next, use);
        })) {
      takeovers.push_back(next);
      chain.back().start = born;
      chain.back().uses.push_back(next);
      continue;
    }
    chain.push_back({bytes, born, {}});
    llvm::copy_if(
        uses[value], std::back_inserter(chain.back().uses),
        [&](unsigned use) { return moments.isNeverAfter(use, next); });
  }
  for (unsigned moment : takeovers)
    handovers[moment] += chain.front().bytes;
  return chain;
}

Leases::Leases(const HeapProblem &problem, const Moments &moments)
    : handovers(problem.numMoments), reuseLimits(problem.numMoments) {
  std::vector<Uses> usesOf = moments.collectUses();
  bytes.reserve(problem.values.size());
  starts.reserve(problem.values.size());
  uses.reserve(problem.values.size(),
               problem.values.size() + problem.touches.size());
  auto add = [&](const Lease &lease) {
    bytes.push_back(lease.bytes);
    starts.push_back(lease.start);
    uses.append(lease.uses);
  };
  llvm::BitVector isChained(problem.values.size());
  for (unsigned buffer : llvm::seq(problem.buffers.size())) {
    // Values are numbered in a legal order of their births.
    llvm::for_each(chainBuffer(problem.buffers[buffer], problem, moments,
                               usesOf, handovers),
                   add);
    for (unsigned value : problem.buffers[buffer])
      isChained.set(value);
  }
  std::vector<unsigned> leaseOf(problem.values.size(), kNone);
  for (auto [index, value] : llvm::enumerate(problem.values)) {
    if (isChained[index] || value.bytes == 0)
      continue;
    leaseOf[index] = bytes.size();
    add({value.bytes, value.born, std::move(usesOf[index])});
  }

  std::vector<std::pair<unsigned, unsigned>> pairs;
  pairs.reserve(problem.reuses.size());
  llvm::BitVector isCounted(problem.values.size());
  for (auto [value, operand] : problem.reuses) {
    if (leaseOf[operand] == kNone)
      continue;
    unsigned moment = problem.values[value].born;
    pairs.emplace_back(moment, leaseOf[operand]);
    if (!isCounted[value])
      reuseLimits[moment] += problem.values[value].bytes;
    isCounted.set(value);
  }
  llvm::sort(pairs);
  pairs.erase(llvm::unique(pairs), pairs.end());
  reusable = Lists(problem.numMoments, pairs);
}
