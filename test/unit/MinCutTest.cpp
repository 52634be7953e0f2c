//===- MinCutTest.cpp - The work that a cut takes -------------------------===//

#include "lib/Solvers/MinCut.h"

#include "gtest/gtest.h"

using namespace mlir::mhlo_ext;

constexpr int64_t kLength = 1000;

/// Each unit of flow runs down the rest of the chain.
static MinCut makeChain() {
  MinCut cut;
  unsigned last = cut.addNode();
  cut.addEdge(last, MinCut::kSink, 2 * kLength);
  for (int64_t count = 0; count < kLength; ++count) {
    unsigned node = cut.addNode();
    cut.addEdge(MinCut::kSource, node, 1);
    cut.addEdge(node, std::exchange(last, node), MinCut::kUncuttable);
  }
  return cut;
}

TEST(MinCut, GivesABoundWhenItsWorkRunsOut) {
  MinCut whole = makeChain(), part = makeChain();
  EXPECT_EQ(whole.solve(), kLength);
  EXPECT_TRUE(whole.isSolved());
  int64_t bound = part.solve(20 * kLength);
  EXPECT_FALSE(part.isSolved());
  EXPECT_GT(bound, 0);
  EXPECT_LT(bound, kLength);
  EXPECT_LT(part.getWork(), 30U * kLength);
}

/// The source reaches a chain by its top alone, and each link has a way out.
TEST(MinCut, TakesLinearWorkOnAChainThatIsTiedToTheSource) {
  MinCut cut;
  unsigned last = MinCut::kSource;
  for (int64_t count = 0; count < kLength; ++count) {
    unsigned node = cut.addNode();
    cut.addEdge(std::exchange(last, node), node, MinCut::kUncuttable);
    cut.addEdge(node, MinCut::kSink, 3);
  }
  unsigned behind = cut.addNode();
  cut.addEdge(last, behind, 2);
  cut.addEdge(behind, MinCut::kSink, 5);
  EXPECT_EQ(cut.solve(30 * kLength), 3 * kLength + 2);
  ASSERT_TRUE(cut.isSolved());
  llvm::BitVector side = cut.getSourceSide({});
  EXPECT_TRUE(side[last]);
  EXPECT_FALSE(side[behind]);
}
