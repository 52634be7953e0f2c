//===- ForeignFiles.cpp - Files that people take for programs -------------===//

#include "tools/common/ForeignFiles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

static constexpr StringLiteral kBytecodeMagic = "ML\xEFR";

static bool startsWithAny(StringRef text, ArrayRef<StringRef> starts) {
  return llvm::any_of(starts,
                      [&](StringRef start) { return text.starts_with(start); });
}

StringRef mhlo_ext::explainForeignFile(StringRef bytes) {
  StringRef head = bytes.take_front(512), text = head.ltrim();
  // The producer's name follows the magic and the version.
  if (head.starts_with(kBytecodeMagic))
    return head.take_front(32).contains("StableHLO_v")
               ? "it is a portable artifact of StableHLO, in VHLO. To get "
                 "text, run stablehlo-translate --deserialize, or in JAX call "
                 "mlir_module() on what jax.export gave you"
               : "";
  if (startsWithAny(text,
                    {"BufferAssignment:", "allocation 0:", "Total bytes used:",
                     "Total bytes:", "Memory Space:", "HloLiveRange"}))
    return "it is XLA's report of a buffer assignment. The program is the file "
           "beside it whose name ends in after_optimizations.txt";
  if (text.starts_with("; ModuleID"))
    return "it is LLVM IR. The program is the file beside it whose name ends "
           "in optimizations.txt";
  if (startsWithAny(head, {"\x1F\x8B", "PK\x03\x04"}))
    return "it is compressed; unpack it first";
  bool isBinary = llvm::any_of(head, [](char c) {
    return static_cast<unsigned char>(c) < ' ' && !llvm::isSpace(c);
  });
  if (startsWithAny(text, {"hlo_module {", "name: \""}) ||
      (isBinary && head.starts_with("\n")))
    return "it is a protocol buffer, such as an HLO proto. To get text, dump "
           "with --xla_dump_hlo_as_text, or in JAX call as_text() on what you "
           "lowered";
  if (head.starts_with("\x1B[") ||
      bytes.take_front(1 << 16).contains("\n\x1B["))
    return "it has a terminal's colour codes; sed 's/\\x1b\\[[0-9;]*m//g' "
           "takes them out";
  if (isBinary && bytes.contains(kBytecodeMagic) &&
      bytes.contains("StableHLO_v"))
    return "it wraps a portable artifact of StableHLO, as jax.export writes "
           "one. To get text, call jax.export.deserialize(data).mlir_module()";
  return "";
}
