//===- LayoutSearchTest.cpp - The search, against every labelling ---------===//

#include "lib/Solvers/LayoutSearch.h"
#include "mhlo_ext/Hlo/HloText.h"
#include "mhlo_ext/Transforms/LayoutTarget.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/SourceMgr.h"

#include "gtest/gtest.h"

#include <deque>
#include <random>

using namespace mlir;
using namespace mlir::mhlo_ext;
using Relation = LayoutProblem::Relation;

namespace {
/// Arrays of rank 3, made by elementwise ops of any width, transposes, reshapes
/// and ops with demands.
struct RandomProblem {
  RandomProblem(unsigned seed, unsigned numOps);

  unsigned addArray(ArrayRef<int64_t> shape, unsigned pin);
  unsigned addUse(unsigned array, unsigned pin = kNone);
  void relate(Relation relation);
  unsigned pickOrder() { return all[random() % all.size()]; }
  /// By the definition, and not by the solver's own graph.
  int64_t countMoved(ArrayRef<unsigned> orders);
  bool isLegal(ArrayRef<unsigned> orders) const;
  int64_t findOptimum();

  std::mt19937 random;
  LayoutProblem problem;
  std::deque<Dimensions> lists;
  std::vector<unsigned> all, arrays;
};
} // namespace

unsigned RandomProblem::addArray(ArrayRef<int64_t> shape, unsigned pin) {
  LayoutProblem::Slot slot{0};
  slot.pin = pin;
  slot.fallback = problem.orders.getRowMajor(3);
  slot.shape = lists.emplace_back(shape);
  slot.bytes = llvm::product_of(shape) << random() % 3;
  problem.slots.push_back(slot);
  return arrays.emplace_back(problem.slots.size() - 1);
}

unsigned RandomProblem::addUse(unsigned array, unsigned pin) {
  LayoutProblem::Slot slot{0, array, pin};
  slot.shape = problem.slots[array].shape;
  problem.slots.push_back(slot);
  return problem.slots.size() - 1;
}

void RandomProblem::relate(Relation relation) {
  relation.operandShape = problem.slots[relation.uses.front()].shape;
  relation.resultShape = problem.slots[relation.result].shape;
  for (unsigned slot :
       llvm::concat<const unsigned>(relation.uses, ArrayRef(relation.result)))
    problem.slots[slot].relation = problem.relations.size();
  problem.relations.push_back(relation);
  if (relation.kind == Relation::Same)
    return;
  problem.moves.push_back({relation, problem.slots[relation.result].bytes, 0});
}

RandomProblem::RandomProblem(unsigned seed, unsigned numOps) : random(seed) {
  problem.numComputations = 1;
  problem.runs = {1};
  Dimensions order = {0, 1, 2};
  do
    all.push_back(problem.orders.intern(order));
  while (std::next_permutation(order.begin(), order.end()));
  addArray(seed % 4 ? Dimensions{2, 6, 4} : Dimensions{8, 1, 6}, pickOrder());
  for (; numOps > 0; --numOps) {
    unsigned operand = arrays[random() % arrays.size()];
    Dimensions shape(problem.slots[operand].shape);
    unsigned kind = random() % 4;
    Relation relation{Relation::Same, kNone, {}, {}, {}, {}};
    for (unsigned other : arrays)
      if (other == operand || (kind < 2 && random() % 2 &&
                               problem.slots[other].shape == ArrayRef(shape)))
        relation.uses.push_back(addUse(other));
    if (kind == 2) {
      relation.kind = Relation::Transpose;
      relation.dimensionMap = problem.orders[pickOrder()];
      shape = getTransposeOperandOrder(shape, relation.dimensionMap);
    } else if (kind == 3) {
      relation.kind = Relation::Reshape;
      shape = std::array<Dimensions, 4>{
          {{2, 6, 4}, {12, 2, 2}, {2, 3, 8}, {1, 12, 4}}}[random() % 4];
    }
    relation.result = addArray(shape, kNone);
    relate(relation);
    if (random() % 2)
      addUse(arrays[random() % arrays.size()], pickOrder());
  }
  addUse(arrays.back(), pickOrder());
}

int64_t RandomProblem::countMoved(ArrayRef<unsigned> orders) {
  int64_t bytes = 0;
  std::vector<unsigned> copies;
  for (auto [index, slot] : llvm::enumerate(problem.slots)) {
    auto isLike = [&, index = index, &slot = slot](unsigned other) {
      return isSamePhysicalOrder(slot.shape, problem.orders[orders[index]],
                                 problem.orders[orders[other]]);
    };
    if (!slot.isUse() || isLike(slot.array) ||
        llvm::any_of(copies, [&, &slot = slot](unsigned copy) {
          return problem.slots[copy].array == slot.array && isLike(copy);
        }))
      continue;
    copies.push_back(index);
    bytes += problem.slots[slot.array].bytes;
  }
  for (const LayoutProblem::Move &move : problem.moves)
    if (!problem.isFree(move.relation, orders[move.getUse()],
                        orders[move.relation.result]))
      bytes += move.bytes;
  return bytes;
}

bool RandomProblem::isLegal(ArrayRef<unsigned> orders) const {
  for (auto [slot, order] : llvm::zip_equal(problem.slots, orders))
    if (slot.pin != kNone && slot.pin != order)
      return false;
  return llvm::all_of(problem.relations, [&](const Relation &relation) {
    return relation.kind != Relation::Same ||
           llvm::all_of(relation.uses, [&](unsigned use) {
             return orders[use] == orders[relation.result];
           });
  });
}

int64_t RandomProblem::findOptimum() {
  std::vector<unsigned> open, orders;
  size_t count = 1;
  for (auto [index, slot] : llvm::enumerate(problem.slots)) {
    orders.push_back(slot.pin);
    if (slot.pin == kNone &&
        (!slot.isUse() ||
         problem.relations[slot.relation].kind != Relation::Same)) {
      open.push_back(index);
      count *= all.size();
    }
  }
  int64_t lowest = INT64_MAX;
  for (size_t labelling : llvm::seq(count)) {
    for (unsigned slot : open) {
      orders[slot] = all[labelling % all.size()];
      labelling /= all.size();
    }
    for (const Relation &relation : problem.relations)
      if (relation.kind == Relation::Same)
        for (unsigned use : relation.uses)
          orders[use] = orders[relation.result];
    lowest = std::min(lowest, countMoved(orders));
  }
  return lowest;
}

TEST(LayoutSearch, FindsTheOptimumAndBoundsIt) {
  unsigned numChecked = 0, numImproved = 0;
  for (unsigned seed = 0; numChecked < 300; ++seed) {
    unsigned numOps = 2 + seed % 4;
    RandomProblem made(seed, numOps);
    if (numOps + made.problem.moves.size() > 6)
      continue;
    ++numChecked;
    int64_t optimum = made.findOptimum();
    std::vector<unsigned> start = propagateLayouts(made.problem, false);
    std::vector<unsigned> found = searchLayouts(made.problem, start);
    ASSERT_TRUE(made.isLegal(found)) << "seed " << seed;
    EXPECT_EQ(made.countMoved(found), optimum) << "seed " << seed;
    EXPECT_LE(boundMovedBytes(made.problem, found), optimum) << "seed " << seed;
    numImproved += optimum < made.countMoved(start);

    // With many more arrays, only a few orders are tried for each.
    for (int unused = 0; unused < 60; ++unused)
      made.addArray({2, 3, 4}, kNone);
    start = propagateLayouts(made.problem, false);
    found = searchLayouts(made.problem, start);
    ASSERT_TRUE(made.isLegal(found)) << "seed " << seed;
    EXPECT_LE(made.countMoved(found), made.countMoved(start))
        << "seed " << seed;
    for (const std::vector<unsigned> &orders : {start, found})
      EXPECT_LE(boundMovedBytes(made.problem, orders), optimum)
          << "seed " << seed;
  }
  EXPECT_GT(numImproved, 100U);
}

TEST(LayoutSearch, StaysLegalAndBoundedOnDenseProblems) {
  for (unsigned seed : llvm::seq(20U)) {
    RandomProblem made(seed, 150);
    std::vector<unsigned> start = propagateLayouts(made.problem, false);
    std::vector<unsigned> found = searchLayouts(made.problem, start);
    ASSERT_TRUE(made.isLegal(found)) << "seed " << seed;
    EXPECT_LT(made.countMoved(found), made.countMoved(start))
        << "seed " << seed;
    EXPECT_LE(boundMovedBytes(made.problem, start), made.countMoved(found));
  }
}

TEST(LayoutTarget, IsAValueThatAHostCanBuild) {
  MLIRContext context;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(R"(HloModule m
    ENTRY e {
      p = f32[2,3] parameter(0)
      ROOT r = f32[6] custom-call(p), custom_call_target="kernel"
    })"),
                             SMLoc());
  OwningOpRef<ModuleOp> module = readHlo(sources, &context);
  LayoutTarget target;
  EXPECT_TRUE(llvm::errorToBool(target.addOp("dot", {{"diagonal"}})));
  ASSERT_FALSE(
      llvm::errorToBool(target.addCustomCall("kernel", {{"any", {"{0,1}"}}})));
  auto run = [&](std::unique_ptr<Pass> pass) {
    ScopedDiagnosticHandler quiet(&context, [](Diagnostic &) {});
    PassManager passes(&context);
    passes.addPass(std::move(pass));
    return succeeded(passes.run(*module));
  };
  EXPECT_FALSE(run(createXlaLayoutVerifyPassFor(target)));
  ASSERT_TRUE(run(createXlaLayoutAssignPassFor(target)));
  EXPECT_TRUE(run(createXlaLayoutVerifyPassFor(target)));
}
