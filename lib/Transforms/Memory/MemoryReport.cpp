//===- MemoryReport.cpp - Where the memory goes ---------------------------===//

#include "lib/Transforms/Memory/MemoryReport.h"

#include "lib/IR/Leaves.h"
#include "lib/Solvers/LateReads.h"
#include "lib/Transforms/Reports.h"

#include <map>

using namespace mlir;
using namespace mlir::mhlo_ext;
namespace json = llvm::json;

constexpr int64_t kMemoryReportVersion = 1;

namespace {
class ReportWriter {
public:
  ReportWriter(json::OStream &out, const HeapModel &model,
               ArrayRef<Order> orders);

  void write(const SearchResult &search, ArrayRef<LateRead> lateReads);

private:
  void writeOp(unsigned moment);
  void writeBuffer(unsigned value);
  void writeLiveAtPeak();
  void writeMemorySpaces();
  void writeCopies(ArrayRef<LateRead> lateReads);

  json::OStream &out;
  const HeapModel &model;
  HeapProfile profile;
  /// By moment: its op, or for the start of a frame, the op that has the body.
  std::vector<Operation *> ops;
};
} // namespace

ReportWriter::ReportWriter(json::OStream &out, const HeapModel &model,
                           ArrayRef<Order> orders)
    : out(out), model(model), profile(simulateHeap(model.problem, orders)) {
  for (HeapProblem::Frame frame : model.problem.frames) {
    Block *body = model.bodies[frame.body];
    ops.resize(frame.getMoment(0), body->getParentOp());
    llvm::append_range(ops, llvm::make_pointer_range(llvm::drop_end(*body)));
  }
}

void ReportWriter::writeOp(unsigned moment) {
  out.attribute("op", ops[moment]->getName().getStringRef());
  out.attribute("location", toJson(ops[moment]->getLoc()));
}

static int64_t getMemorySpace(const BufferTrees::Buffer &buffer) {
  return buffer.layout ? buffer.layout.getMemorySpace() : 0;
}

void ReportWriter::writeBuffer(unsigned value) {
  const BufferTrees::Buffer &buffer = model.buffers[value];
  Operation *op = buffer.owner.getDefiningOp();
  out.object([&] {
    out.attribute("bytes", model.problem.values[value].bytes);
    // A tuple's buffer is only its table, and its type may be very long.
    out.attribute("type",
                  isa<TupleType>(buffer.type) ? "tuple" : toJson(buffer.type));
    out.attribute("memory_space", getMemorySpace(buffer));
    out.attribute("op", op ? op->getName().getStringRef() : "argument");
    out.attribute("location", toJson(buffer.owner.getLoc()));
  });
}

void ReportWriter::writeLiveAtPeak() {
  std::vector<unsigned> live;
  for (auto [value, life] : llvm::enumerate(profile.lives))
    if (life.begin <= profile.peakTick && profile.peakTick < life.end &&
        model.problem.values[value].bytes > 0)
      live.push_back(value);
  llvm::stable_sort(live, [&](unsigned a, unsigned b) {
    return model.problem.values[a].bytes > model.problem.values[b].bytes;
  });
  for (unsigned value : live)
    writeBuffer(value);
}

void ReportWriter::writeMemorySpaces() {
  std::map<int64_t, std::map<unsigned, int64_t>> changes;
  for (auto [buffer, value, life] :
       llvm::zip_equal(model.buffers, model.problem.values, profile.lives)) {
    changes[getMemorySpace(buffer)][life.begin] += value.bytes;
    changes[getMemorySpace(buffer)][life.end] -= value.bytes;
  }
  for (const auto &[space, byTick] : changes) {
    int64_t live = 0, peak = 0;
    for (int64_t change : llvm::make_second_range(byTick))
      peak = std::max(peak, live += change);
    out.value(json::Object{{"memory_space", space}, {"peak_bytes", peak}});
  }
}

void ReportWriter::writeCopies(ArrayRef<LateRead> lateReads) {
  unsigned previous = kNone;
  for (LateRead read : lateReads) {
    if (std::exchange(previous, read.value) == read.value)
      continue;
    out.object([&] {
      out.attributeBegin("buffer");
      writeBuffer(read.value);
      out.attributeEnd();
      out.attributeObject("overwritten_by", [&] { writeOp(read.writer); });
      out.attributeObject("read_later_by", [&] { writeOp(read.reader); });
    });
  }
}

static bool hasUnknownSize(Type type) {
  auto array = dyn_cast<RankedTensorType>(type);
  if (!array)
    return isa<TensorType>(type);
  return llvm::any_of(llvm::seq(array.getRank()), [&](int64_t dimension) {
    return ShapedType::isDynamic(getSizeOrBound(array, dimension));
  });
}

void ReportWriter::write(const SearchResult &search,
                         ArrayRef<LateRead> lateReads) {
  out.attribute("peak_bytes", profile.getPeak());
  out.attribute(
      "input_order_peak_bytes",
      simulateHeap(model.problem, model.getWrittenOrders()).getPeak());
  out.attribute("lower_bound_bytes", search.lowerBound);
  out.attributeObject("bottleneck", [&] { writeOp(search.bottleneck); });
  out.attribute("peak_step", profile.peakTick);
  out.attributeArray("memory_spaces", [&] { writeMemorySpaces(); });
  out.attributeArray("live_at_peak", [&] { writeLiveAtPeak(); });
  out.attributeArray("unknown_sizes", [&] {
    for (auto [value, buffer] : llvm::enumerate(model.buffers))
      if (hasUnknownSize(buffer.type))
        writeBuffer(value);
  });
  out.attributeArray("copies_needed", [&] { writeCopies(lateReads); });
  out.attributeArray("timeline", [&] {
    for (auto [moment, bytes] : llvm::zip(profile.moments, profile.liveBytes))
      out.object([&, moment = moment, bytes = bytes] {
        out.attribute("live_bytes", bytes);
        writeOp(moment);
      });
  });
}

LogicalResult mhlo_ext::writeMemoryReport(ModuleOp module, StringRef path,
                                          const HeapModel &model,
                                          ArrayRef<Lists> predecessors,
                                          const SearchResult &search) {
  std::vector<LateRead> lateReads = findLateReads(
      model.problem, Moments(model.problem, predecessors), search.orders);
  return writeReport(
      module, path, kMemoryReportVersion, [&](json::OStream &out) {
        ReportWriter(out, model, search.orders).write(search, lateReads);
      });
}
