//===- AttributeWriter.h - Writes HLO's attributes --------------*- C++ -*-===//

#ifndef MHLO_EXT_LIB_HLO_ATTRIBUTEWRITER_H
#define MHLO_EXT_LIB_HLO_ATTRIBUTEWRITER_H

#include "lib/Hlo/Names.h"
#include "lib/Hlo/Opcodes.h"
#include "lib/Hlo/Shapes.h"

namespace mlir::mhlo_ext::hlo {

/// Each attribute is printed as `, key=value`, if it is present.
class AttributeWriter {
public:
  AttributeWriter(raw_ostream &os, Names &names, ShapeWriter &shapes)
      : os(os), names(names), shapes(shapes) {}

  LogicalResult printField(const Field &field, Operation *op);
  /// The sharding and the verbatim attributes among `attrs`.
  void printCommon(DictionaryAttr attrs);
  void printAliases(ArrayAttr aliases, bool withKinds);

private:
  void printComputations(ArrayAttr symbols);
  void printSharding(Attribute attr, DictionaryAttr verbatim, StringRef key);
  LogicalResult printDomain(Operation *op);
  LogicalResult printOperandLayouts(Operation *op, ArrayAttr layouts);

  raw_ostream &os;
  Names &names;
  ShapeWriter &shapes;
  DenseMap<std::pair<Attribute, Attribute>, std::string> shardings;
};

} // namespace mlir::mhlo_ext::hlo

#endif // MHLO_EXT_LIB_HLO_ATTRIBUTEWRITER_H
