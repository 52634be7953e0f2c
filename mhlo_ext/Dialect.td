//===- Dialect.td - The mhlo_ext dialect and its types -----*- tablegen -*-===//

#ifndef MHLO_EXT_DIALECT_TD
#define MHLO_EXT_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def MhloExt_Dialect : Dialect {
  let name = "mhlo_ext";
  let cppNamespace = "::mlir::mhlo_ext";
  let summary = "XLA's HLO, shardings, layouts and sharding domains in MLIR";
  let description = [{
    Holds a module of XLA's HLO without loss, one op per instruction and one
    `func.func` per computation. Its `domain` and `copy` ops and its sharding
    and layout attributes also apply to the tensors of any other dialect.
  }];
  let dependentDialects = ["::mlir::func::FuncDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let extraClassDeclaration = [{
  private:
    void registerAttributes();
    void registerHloOps();
    void registerInterfaces();
  }];
}

class MhloExt_Type<string name, string typeMnemonic>
    : TypeDef<MhloExt_Dialect, name> {
  let mnemonic = typeMnemonic;
}

def MhloExt_TokenType : MhloExt_Type<"Token", "token"> {
  let summary = "HLO's `token[]`, which orders effects and holds no data";
}

def MhloExt_HandleType : MhloExt_Type<"Handle", "opaque"> {
  let summary = "HLO's `opaque[]`, a back end's own handle";
}

#endif // MHLO_EXT_DIALECT_TD
