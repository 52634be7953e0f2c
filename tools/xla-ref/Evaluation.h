// Runs a module in XLA's evaluator.

#ifndef XLA_REF_EVALUATION_H
#define XLA_REF_EVALUATION_H

#include "xla/hlo/ir/hlo_module.h"
#include <string>

namespace xla::ref {

/// Evaluates the module on several seeded sets of arguments and hashes the
/// row-major results.
std::string resultHash(HloModule &module);

} // namespace xla::ref

#endif // XLA_REF_EVALUATION_H
