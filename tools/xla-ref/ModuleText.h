// Reads and prints HLO text, bridging the gap between this XLA and newer dumps.

#ifndef XLA_REF_MODULETEXT_H
#define XLA_REF_MODULETEXT_H

#include "xla/hlo/ir/hlo_module.h"
#include <memory>
#include <string>

namespace xla::ref {

/// This XLA predates the stack-frame tables that newer dumps carry.
std::string readWithoutFrameTables(const std::string &path);

std::unique_ptr<HloModule> parseModule(const std::string &text);

/// Newer JAX gives all collectives one channel id, which this XLA's verifier
/// and printer cannot take.
void separateChannels(HloModule &module);

/// This XLA prints frontend attributes without escaping their quotes, and then
/// cannot read them.
void escapeFrontendAttributes(HloModule &module);

std::string printModule(const HloModule &module);

} // namespace xla::ref

#endif // XLA_REF_MODULETEXT_H
