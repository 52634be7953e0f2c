//===- Metadata.h - HLO's names and metadata as locations -------*- C++ -*-===//
//
// As attributes they would keep CSE from merging anything. An instruction is at
//
//   "name"(fused<{other fields}>["dump.hlo":line:column, "op_name"(source)])
//
// where the source is a stack frame or a file and line, and without metadata at
// "name"("dump.hlo":line:column).
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_LIB_HLO_METADATA_H
#define MHLO_EXT_LIB_HLO_METADATA_H

#include "lib/Hlo/StackFrames.h"

namespace mlir::mhlo_ext::hlo {

struct Metadata {
  DictionaryAttr otherFields;
  /// The op's name in its framework, around its source position.
  LocationAttr origin;

  /// The location of the instruction `name`, which stands at `position`.
  Location locate(StringAttr name, Location position) const;
};

class MetadataReader {
public:
  MetadataReader(MLIRContext *context, const FrameReader &frames)
      : context(context), frames(frames) {}

  ParseResult parse(TextCursor &cursor, Metadata &metadata);

private:
  ParseResult parseFields(TextCursor &cursor, Metadata &metadata);

  MLIRContext *context;
  const FrameReader &frames;
  DenseMap<StringRef, Metadata> known;
};

/// Prints `, metadata={...}` if `loc` holds any.
void printMetadata(raw_ostream &os, Location loc, FrameWriter &frames);

} // namespace mlir::mhlo_ext::hlo

#endif // MHLO_EXT_LIB_HLO_METADATA_H
