// Runs XLA's own passes on an HLO text file, as a reference to test and
// benchmark against. Prints one JSON line. See README.md for the commands.

#include "Commands.h"
#include "Failure.h"
#include "ModuleText.h"
#include "absl/strings/str_split.h"
#include <cstdlib>
#include <fstream>

using namespace xla;
using namespace xla::ref;

int main(int argc, char **argv) {
  if (argc < 3)
    fail("usage: xla-ref COMMAND FILE [--out=FILE] [--OPTION[=VALUE]]...");
  std::string command = argv[1];
  Options options;
  for (int i = 3; i < argc; ++i) {
    std::pair<std::string, std::string> option =
        absl::StrSplit(argv[i], absl::MaxSplits('=', 1));
    if (option.first.rfind("--", 0) != 0)
      fail("not an option: " + option.first);
    options[option.first.substr(2)] = option.second;
  }
  Report report;
  std::string text = readWithoutFrameTables(argv[2]);
  std::unique_ptr<HloModule> module;
  report.time("parse_seconds", [&] { module = parseModule(text); });
  separateChannels(*module);
  runCommand(command, *module, options, report);
  report.add("instructions", module->instruction_count());
  if (options.count("out") && !(std::ofstream(options["out"]) << renderOutput(
                                    command, *module, options, report)))
    fail("cannot write " + options["out"]);
  report.print();
  // Skips TensorFlow's slow static destructors.
  std::_Exit(0);
}
