//===- Origin.h - What a location says of its op ----------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_IR_ORIGIN_H
#define MHLO_EXT_LIB_IR_ORIGIN_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"

namespace mlir::mhlo_ext {

struct Origin {
  explicit Origin(Location loc);

  /// An HLO instruction's name.
  StringRef name;
  /// The op's name in its framework, with the scopes that it was traced in.
  StringRef opName;
  /// The rest of an instruction's metadata; may be null.
  DictionaryAttr fields;
  /// In the program's own source if that is known, and else in the input.
  Location source;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_IR_ORIGIN_H
