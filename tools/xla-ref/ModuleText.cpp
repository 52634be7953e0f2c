#include "ModuleText.h"

#include "Failure.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "xla/hlo/ir/hlo_casting_utils.h"
#include "xla/hlo/ir/hlo_instructions.h"
#include "xla/hlo/parser/hlo_parser.h"
#include <cctype>
#include <cstring>
#include <fstream>
#include <set>

namespace xla::ref {

std::string readWithoutFrameTables(const std::string &path) {
  std::ifstream in(path);
  if (!in)
    fail("cannot read " + path);
  const std::set<std::string> tables = {"FileNames", "FunctionNames",
                                        "FileLocations", "StackFrames"};
  std::string text, line;
  bool inTable = false;
  while (std::getline(in, line)) {
    inTable = tables.count(line) ||
              (inTable && !line.empty() && std::isdigit(line[0]));
    for (const char *field : {"source_end_line=", "source_column=",
                              "source_end_column=", "stack_frame_id="}) {
      size_t at = line.find(field);
      if (at != std::string::npos)
        line.erase(
            at,
            line.find_first_not_of("0123456789", at + std::strlen(field)) - at);
    }
    text += (inTable ? "" : line) + "\n";
  }
  return text;
}

std::unique_ptr<HloModule> parseModule(const std::string &text) {
  return take(ParseAndReturnUnverifiedModule(text));
}

void separateChannels(HloModule &module) {
  std::set<int64_t> seen;
  int64_t fresh = 1 << 20;
  for (HloComputation *computation : module.computations())
    for (HloInstruction *op : computation->instructions())
      if (DynCast<HloChannelInstruction>(op) &&
          !DynCast<HloSendRecvInstruction>(op) && op->channel_id() &&
          !seen.insert(*op->channel_id()).second)
        op->set_channel_id(fresh++);
}

void escapeFrontendAttributes(HloModule &module) {
  for (HloComputation *computation : module.computations())
    for (HloInstruction *op : computation->instructions()) {
      if (op->frontend_attributes().map().empty())
        continue;
      FrontendAttributes attributes = op->frontend_attributes();
      for (auto &[name, value] : *attributes.mutable_map())
        if (!absl::StartsWith(value, "{"))
          value = absl::CEscape(value);
      op->set_frontend_attributes(attributes);
    }
}

std::string printModule(const HloModule &module) {
  return module.ToString(
      HloPrintOptions().set_print_large_constants(true).set_print_operand_shape(
          false));
}

} // namespace xla::ref
