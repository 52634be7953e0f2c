//===- Literals.h - The data of HLO's constants -----------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_HLO_LITERALS_H
#define MHLO_EXT_LIB_HLO_LITERALS_H

#include "lib/Hlo/Shapes.h"

namespace mlir::mhlo_ext::hlo {

/// Dense elements, or an array for a tuple; null for the elided `{...}`.
ParseResult parseLiteral(TextCursor &cursor, ShapeReader &shapes, Type type,
                         Attribute &literal);

LogicalResult printLiteral(raw_ostream &os, Attribute literal, Location loc);

} // namespace mlir::mhlo_ext::hlo

#endif // MHLO_EXT_LIB_HLO_LITERALS_H
