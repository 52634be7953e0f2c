//===- Rematerializer.cpp - Lowering one function's peak ------------------===//
//
// The work that a byte is worth starts low and rises, so that cheap ops are
// repeated first. At each rate, recomputing and reordering take turns. Every
// rewrite is measured on the simulated heap, and undone if it is worse.
//
//===----------------------------------------------------------------------===//

#include "lib/Transforms/Memory/Rematerializer.h"

#include "lib/Solvers/PlanProfile.h"
#include "lib/Transforms/Memory/RootScheduler.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

/// In work for a byte: from what a broadcast needs to beyond any convolution.
constexpr double kFirstRate = 1.0 / 8, kLastRate = 1 << 18, kRateFactor = 2;
/// At one rate.
constexpr unsigned kMaxRounds = 4;

static bool isClearlyBelow(int64_t peak, int64_t before) {
  return peak < before - before / 256;
}

Rematerializer::Rematerializer(HeapModel heap, const DenseSet<Block *> &settled,
                               Repeats &repeats, Semantics &semantics,
                               Effects &effects, Shardings &shardings)
    : settled(settled), repeats(repeats), semantics(semantics),
      effects(effects), shardings(shardings), costs(semantics) {
  adopt(std::move(heap));
  // A callee's last frame comes after those of all its callers.
  for (HeapProblem::Frame frame : llvm::reverse(this->heap.problem.frames))
    calleesFirst.insert(this->heap.bodies[frame.body]);
  runs = costs.countRuns(calleesFirst.getArrayRef());
}

void Rematerializer::adopt(HeapModel next,
                           std::optional<HeapProfile> measured) {
  heap = std::move(next);
  profile = measured ? std::move(*measured) : heap.measureWritten();
  models.clear();
}

LogicalResult Rematerializer::reorder() {
  RootScheduler scheduler(heap, settled, semantics, effects);
  SearchResult found = scheduler.search(goal.effort);
  if (found.peak >= profile.getPeak() && !edited.empty())
    return success();
  scheduler.apply(found.orders);
  FailureOr<HeapModel> next = buildHeapModel(heap.bodies.front(), semantics);
  if (succeeded(next))
    adopt(std::move(*next));
  return next;
}

const RecomputeModel &Rematerializer::getModel(unsigned body) {
  auto [entry, isNew] = models.try_emplace(body);
  if (isNew)
    entry->second = buildRecomputeModel(
        body, runs.at(heap.bodies[body]),
        {heap, profile, repeats, semantics, effects, costs});
  return entry->second;
}

/// From the root inwards.
SmallVector<unsigned> Rematerializer::getBodiesAtPeak() const {
  SmallVector<unsigned> bodies;
  for (HeapProblem::Frame frame : heap.problem.frames)
    if (profile.ticks[frame.getStart()] <= profile.peakTick &&
        profile.peakTick < profile.ticks[frame.getEnd()] &&
        !settled.contains(heap.bodies[frame.body]))
      bodies.push_back(frame.body);
  return bodies;
}

int64_t Rematerializer::getPeakOutside(unsigned body) const {
  std::vector<int64_t> live = profile.liveBytes;
  for (HeapProblem::Frame frame : heap.problem.frames)
    if (frame.body == body)
      std::fill(live.begin() + profile.ticks[frame.getStart()],
                live.begin() + profile.ticks[frame.getEnd()], 0);
  return *llvm::max_element(live);
}

/// Rewrites the body, unless that leaves a peak above `limit`.
bool Rematerializer::apply(unsigned body, const Plan &plan, int64_t limit) {
  const RecomputeModel &model = getModel(body);
  if (plan == model.plan)
    return false;
  PlanEdit edit(model, plan, repeats, semantics, shardings);
  FailureOr<HeapModel> next = buildHeapModel(heap.bodies.front(), semantics);
  std::optional<HeapProfile> measured;
  if (succeeded(next))
    measured = next->measureWritten();
  if (!measured || measured->getPeak() > limit) {
    edit.undo();
    return false;
  }
  edit.commit();
  addedFlops += PlanProfile(model.problem, plan).flops -
                PlanProfile(model.problem, model.plan).flops;
  edited.insert(heap.bodies[body]);
  adopt(std::move(*next), std::move(measured));
  return true;
}

/// Returns whether it changed the program.
bool Rematerializer::lower(double rate) {
  for (unsigned body : getBodiesAtPeak()) {
    const RecomputeModel &model = getModel(body);
    // Far below the rest of the program, a lower peak would be of no use.
    int64_t outside = getPeakOutside(body);
    Plan plan = model.plan;
    isShortOfFlops |=
        lowerPlan(model.problem, plan,
                  {rate, goal.extraFlops - addedFlops,
                   outside <= goal.limit ? goal.limit : outside - outside / 8});
    int64_t peak = PlanProfile(model.problem, plan).getPeak();
    // A small gain may still free the way for a better order.
    bool isWorthIt = peak <= goal.limit || rate * kRateFactor > kLastRate ||
                     peak < profile.getPeak() - profile.getPeak() / 16384;
    if (isWorthIt && apply(body, plan, profile.getPeak()))
      return true;
  }
  return false;
}

void Rematerializer::trim() {
  // A plan may miss a few bytes, such as those that a guard keeps from being
  // reused. Then it is tried again with room to spare.
  constexpr std::array<int64_t, 3> kMarginsInPeak = {INT64_MAX, 256, 16};
  for (Block *block : llvm::to_vector(heap.bodies)) {
    if (!untrimmed.erase(block))
      continue;
    unsigned body = llvm::find(heap.bodies, block) - heap.bodies.begin();
    const RecomputeModel &model = getModel(body);
    int64_t limit = std::max(goal.limit, profile.getPeak());
    for (int64_t margin : kMarginsInPeak) {
      Plan plan = model.plan;
      trimPlan(model.problem, plan, limit - limit / margin);
      if (plan == model.plan || apply(body, plan, limit))
        break;
    }
  }
}

LogicalResult Rematerializer::run(Goal wanted, Observer observe) {
  goal = wanted;
  if (profile.getPeak() > goal.limit && failed(reorder()))
    return failure();
  double rate = kFirstRate;
  for (unsigned round = 0; rate <= kLastRate && profile.getPeak() > goal.limit;
       ++round) {
    int64_t before = profile.getPeak();
    isShortOfFlops = false;
    bool changed = lower(rate);
    if (changed) {
      untrimmed = edited;
      if (failed(reorder()))
        return failure();
    }
    double spent = addedFlops;
    if (isShortOfFlops)
      trim();
    observe(profile.getPeak(), addedFlops);
    // The same peak may stand in several bodies, which are lowered in turn.
    bool goesOn = isClearlyBelow(profile.getPeak(), before) ||
                  addedFlops < 0.99 * spent ||
                  (changed && profile.getPeak() == before);
    if (!goesOn || round >= kMaxRounds + 2 * edited.size()) {
      rate *= kRateFactor;
      round = 0;
    }
  }
  trim();
  return success();
}
