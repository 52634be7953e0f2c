//===- AttrSyntax.h - StableHLO's short forms for attributes ----*- C++ -*-===//
//
// Custom directives.
//
//===----------------------------------------------------------------------===//

#ifndef MHLO_EXT_LIB_STABLEHLO_ATTRSYNTAX_H
#define MHLO_EXT_LIB_STABLEHLO_ATTRSYNTAX_H

#include "mlir/IR/OpImplementation.h"

namespace mlir::mhlo_ext::stand_in {

/// `%a, %b,`
ParseResult parseOperandsThenComma(
    OpAsmParser &parser,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands);
void printOperandsThenComma(OpAsmPrinter &printer, Operation *op,
                            OperandRange operands);

/// `@name` for a string.
ParseResult parseSymbolName(OpAsmParser &parser, StringAttr &name);
void printSymbolName(OpAsmPrinter &printer, Operation *op, StringAttr name);

/// `FLOAT`
ParseResult parseCompareType(OpAsmParser &parser, Attribute &type);
void printCompareType(OpAsmPrinter &printer, Operation *op, Attribute type);

/// `e8m23`
ParseResult parseFloatFormat(OpAsmParser &parser, IntegerAttr &exponent,
                             IntegerAttr &mantissa);
void printFloatFormat(OpAsmPrinter &printer, Operation *op,
                      IntegerAttr exponent, IntegerAttr mantissa);

/// `[0:4, 1:9:2]`
ParseResult parseSliceRanges(OpAsmParser &parser, DenseI64ArrayAttr &starts,
                             DenseI64ArrayAttr &limits,
                             DenseI64ArrayAttr &strides);
void printSliceRanges(OpAsmPrinter &printer, Operation *op,
                      ArrayRef<int64_t> starts, ArrayRef<int64_t> limits,
                      ArrayRef<int64_t> strides);

/// `batching_dims = [0] x [0], contracting_dims = [2] x [1]`
ParseResult parseDotDimensions(OpAsmParser &parser, Attribute &dimensions);
void printDotDimensions(OpAsmPrinter &printer, Operation *op,
                        Attribute dimensions);

/// `, precision = [DEFAULT, HIGH], algorithm = <...>`, both optional.
ParseResult parsePrecisionAndAlgorithm(OpAsmParser &parser,
                                       ArrayAttr &precision,
                                       Attribute &algorithm);
void printPrecisionAndAlgorithm(OpAsmPrinter &printer, Operation *op,
                                ArrayAttr precision, Attribute algorithm);
ParseResult parsePrecision(OpAsmParser &parser, ArrayAttr &precision);
void printPrecision(OpAsmPrinter &printer, Operation *op, ArrayAttr precision);

/// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`
ParseResult parseConvolutionDimensions(OpAsmParser &parser,
                                       Attribute &dimensions);
void printConvolutionDimensions(OpAsmPrinter &printer, Operation *op,
                                Attribute dimensions);

/// `stride = [1, 1], pad = [[0, 0], [1, 1]], ...`, each optional.
ParseResult parseWindow(OpAsmParser &parser, DenseI64ArrayAttr &strides,
                        DenseIntElementsAttr &padding,
                        DenseI64ArrayAttr &lhsDilation,
                        DenseI64ArrayAttr &rhsDilation,
                        DenseBoolArrayAttr &reversal);
void printWindow(OpAsmPrinter &printer, Operation *op,
                 DenseI64ArrayAttr strides, DenseIntElementsAttr padding,
                 DenseI64ArrayAttr lhsDilation, DenseI64ArrayAttr rhsDilation,
                 DenseBoolArrayAttr reversal);

} // namespace mlir::mhlo_ext::stand_in

#endif // MHLO_EXT_LIB_STABLEHLO_ATTRSYNTAX_H
