// A few ops of StableHLO, in classes and a syntax of the host's own.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Host_Dialect : Dialect {
  let name = "stablehlo";
  let cppNamespace = "::host";
  let useDefaultAttributePrinterParser = 1;
}

def DotAttr : AttrDef<Host_Dialect, "Dot"> {
  let mnemonic = "dot";
  let parameters = (ins ArrayRefParameter<"int64_t">:$lhs,
                        ArrayRefParameter<"int64_t">:$rhs);
  let assemblyFormat = [{
    `<` `lhs_contracting_dimensions` `=` ` ` `[` $lhs `]` `,`
        `rhs_contracting_dimensions` `=` ` ` `[` $rhs `]` `>`
  }];
}

class HostOp<string mnemonic, dag attrs = (ins)>
    : Op<Host_Dialect, mnemonic, [Pure]> {
  let arguments = !con((ins Variadic<AnyRankedTensor>:$inputs), attrs);
  let results = (outs AnyRankedTensor);
  let assemblyFormat =
      "`host` $inputs attr-dict `:` functional-type($inputs, results)";
}

def AddOp : HostOp<"add">;
def BroadcastInDimOp
    : HostOp<"broadcast_in_dim", (ins DenseI64ArrayAttr:$broadcast_dimensions)>;
def DotGeneralOp : HostOp<"dot_general", (ins DotAttr:$dot_dimension_numbers)>;
def ReshapeOp : HostOp<"reshape">;
def TransposeOp : HostOp<"transpose", (ins DenseI64ArrayAttr:$permutation)>;
