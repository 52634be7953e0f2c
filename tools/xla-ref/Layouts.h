// XLA's layout assignment under a target's demands, and what layouts cost.

#ifndef XLA_REF_LAYOUTS_H
#define XLA_REF_LAYOUTS_H

#include "xla/hlo/ir/hlo_module.h"
#include <cstdint>
#include <set>
#include <string>

namespace xla::ref {

/// What a back end demands: `opcodes` read and write row-major, and
/// convolutions use the physical order `convolution` ("nchw" or "nhwc") where
/// that is set.
struct Target {
  std::set<std::string> opcodes;
  std::string convolution;
};

struct Moves {
  int64_t count = 0;
  int64_t bytes = 0;
};

void assignLayouts(HloModule &module, const Target &target);

/// Fails unless the layouts meet the target and the module's header.
void checkTarget(const HloModule &module, const Target &target);

/// Counts the ops that move data to another physical order.
Moves countMoves(const HloModule &module);

} // namespace xla::ref

#endif // XLA_REF_LAYOUTS_H
