//===- Heap.h - The peak of memory under an order ---------------*- C++ -*-===//
//
// Counts as XLA's heap simulator does, without alignment or fragmentation.
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_LIB_SOLVERS_HEAP_H
#define MHLO_EXT_LIB_SOLVERS_HEAP_H

#include "lib/Solvers/Orders.h"

namespace mlir::mhlo_ext {

/// What a program does to memory, whatever the order of its ops.
///
/// Time is told in moments. Each frame has one for its start, one for its end,
/// and one for each op, which comes after the frames that the op runs.
struct HeapProblem {
  /// One run of a body.
  struct Frame {
    unsigned body;
    unsigned firstMoment;

    unsigned getStart() const { return firstMoment; }
    unsigned getEnd() const { return firstMoment + 1; }
    unsigned getMoment(unsigned op) const { return firstMoment + 2 + op; }
  };

  /// An array, or a tuple's table.
  struct Value {
    /// 0 for a constant, which takes no heap.
    int64_t bytes;
    unsigned born;
  };

  /// Keeps a value alive until a moment.
  struct Touch {
    unsigned value, moment;
    /// Also everything within a tuple.
    bool isDeep;
  };

  /// The first is the entry's.
  std::vector<Frame> frames;
  unsigned numMoments = 0;
  /// By moment: the frames that its op runs.
  Lists framesRun;

  std::vector<Value> values;
  /// For a tuple's table, the values of its elements, which are older.
  Lists elements;
  std::vector<Touch> touches;
  /// The sets of several values that must share one address.
  Lists buffers;
  /// Within those, each value and one that is written over it, sorted.
  std::vector<std::pair<unsigned, unsigned>> overwrites;
  /// A value, and an operand whose memory it takes if that dies as it is born.
  /// The first that can be used is.
  std::vector<std::pair<unsigned, unsigned>> reuses;
};

/// The heap at each tick. Every moment has its own tick, but a frame's end.
struct HeapProfile {
  /// The ticks at which a value counts, less the one at which it is reused.
  struct Life {
    unsigned begin, end;
    bool isReused;

    bool covers(unsigned tick) const { return begin <= tick && tick < end; }
  };

  /// By tick.
  std::vector<unsigned> moments;
  std::vector<int64_t> liveBytes;
  /// By moment.
  std::vector<unsigned> ticks;
  /// By value.
  std::vector<Life> lives;
  /// The first with the most bytes.
  unsigned peakTick = 0;

  int64_t getPeak() const { return liveBytes[peakTick]; }
  unsigned getPeakMoment() const { return moments[peakTick]; }
};

/// `orders` has the order of each body's ops.
HeapProfile simulateHeap(const HeapProblem &problem,
                         llvm::ArrayRef<Order> orders);

/// The values that take memory at the peak, largest first.
std::vector<unsigned> findLiveAtPeak(const HeapProblem &problem,
                                     const HeapProfile &profile);

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SOLVERS_HEAP_H
