// The commands: each runs one of XLA's passes or checks on a module.

#ifndef XLA_REF_COMMANDS_H
#define XLA_REF_COMMANDS_H

#include "Report.h"
#include "xla/hlo/ir/hlo_module.h"
#include <map>
#include <string>

namespace xla::ref {

/// Values of `--name=value` by name; empty for a bare `--name`.
using Options = std::map<std::string, std::string>;

void runCommand(const std::string &command, HloModule &module, Options &options,
                Report &report);

/// What `--out` receives: the graph for `dot`, HLO text for all other commands.
std::string renderOutput(const std::string &command, HloModule &module,
                         const Options &options, Report &report);

} // namespace xla::ref

#endif // XLA_REF_COMMANDS_H
