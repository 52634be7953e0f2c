//===- Names.cpp - Legal and unique names for the writer ------------------===//

#include "lib/Hlo/Names.h"

#include "lib/Hlo/Shapes.h"
#include "lib/IR/OpSupport.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using namespace mlir::mhlo_ext::hlo;

static bool isLegal(StringRef name) {
  return !name.empty() &&
         (llvm::isAlpha(name.front()) || name.front() == '_') &&
         llvm::all_of(name, continuesWord) &&
         (name.contains('.') || !isTypeName(name));
}

std::string hlo::legalizeName(StringRef name) {
  std::string legal = name.str();
  std::replace_if(legal.begin(), legal.end(), std::not_fn(continuesWord), '_');
  return isLegal(legal) ? legal : "_" + legal;
}

/// A `%` keeps XLA from reading the name as a keyword.
static void printName(raw_ostream &os, StringRef name) {
  static constexpr StringLiteral kKeywords[] = {
      "ENTRY",       "FileLocations",
      "FileNames",   "FunctionNames",
      "HloModule",   "ROOT",
      "StackFrames", "false",
      "inf",         "last_tile_dim_replicate",
      "manual",      "maximal",
      "nan",         "replicated",
      "shard_as",    "shard_like",
      "true",        "unknown",
      "unreduced"};
  if (!name.contains('.') && llvm::is_contained(kKeywords, name))
    os << '%';
  os << name;
}

Names::Names(ModuleOp module) : module(module) {}

StringRef Names::makeFresh(StringRef stem) {
  if (taken.empty()) {
    auto reserve = [&](Location loc) {
      if (NameLoc named = getInstructionLoc(loc))
        taken.insert(named.getName());
    };
    module.walk([&](Block *block) {
      for (BlockArgument argument : block->getArguments())
        reserve(argument.getLoc());
      for (Operation &op : *block) {
        reserve(op.getLoc());
        if (auto symbol = dyn_cast<SymbolOpInterface>(op))
          taken.insert(symbol.getName());
      }
    });
  }
  while (true) {
    auto [entry, isNew] =
        taken.insert((stem + "." + Twine(++nextSuffix)).str());
    if (isNew)
      return entry->getKey();
  }
}

void Names::startComputation() {
  usedHere.clear();
  values.clear();
}

void Names::define(Value value, StringRef opcode) {
  NameLoc named = getInstructionLoc(value.getLoc());
  bool keeps = named && isLegal(named.getName()) &&
               usedHere.insert(named.getName()).second;
  values[value] = keeps ? named.getName().getValue() : makeFresh(opcode);
}

void Names::print(raw_ostream &os, Value value) const {
  printName(os, values.lookup(value));
}

void Names::printComputation(raw_ostream &os, StringAttr symbol) {
  if (isLegal(symbol))
    return printName(os, symbol);
  StringRef &name = renamedComputations[symbol];
  if (name.empty())
    name = makeFresh(legalizeName(symbol));
  os << name;
}
