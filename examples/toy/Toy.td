include "mhlo_ext/ArrayOpInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy_Dialect : Dialect { let name = "toy"; }

class ToyOp<string mnemonic, list<string> methods> : Op<Toy_Dialect, mnemonic,
    [Pure, DeclareOpInterfaceMethods<ArrayOpInterface, methods>]> {
  let arguments = (ins Variadic<AnyStaticShapeTensor>:$inputs);
  let results = (outs AnyStaticShapeTensor);
  let assemblyFormat = "$inputs attr-dict `:` functional-type($inputs, results)";
}

def MatmulOp : ToyOp<"matmul", ["getDemandedLayouts"]>;
def MaxOp : ToyOp<"max", ["getLayoutRelation", "getFlops"]>;
