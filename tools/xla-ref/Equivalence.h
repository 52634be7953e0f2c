// Decides whether two modules compute the same values by the same ops.

#ifndef XLA_REF_EQUIVALENCE_H
#define XLA_REF_EQUIVALENCE_H

#include "xla/hlo/ir/hlo_module.h"

namespace xla::ref {

/// Fails unless the values, effects, entry layouts and aliasing are the same.
void checkSame(const HloModule &module, const HloModule &original);

} // namespace xla::ref

#endif // XLA_REF_EQUIVALENCE_H
