//===- Interfaces.td - What the dialect's ops share --------*- tablegen -*-===//

#ifndef MHLO_EXT_INTERFACES_TD
#define MHLO_EXT_INTERFACES_TD

include "mlir/IR/Interfaces.td"

def HloOpInterface : OpInterface<"HloOpInterface"> {
  let cppNamespace = "::mlir::mhlo_ext";
  let description = [{
    An HLO instruction: one result, and after its data operands any number of
    control operands, whose producers must run first.
  }];
  let methods = [
    InterfaceMethod<"The results of HLO's `control-predecessors`.",
      "::mlir::OperandRange", "getAfter">,
    StaticInterfaceMethod<[{
        How many data operands the op declares. If it has operand segments,
        the last of them is variadic.
      }], "unsigned", "getNumDeclaredOperands">
  ];
}

def DomainKindAttrInterface : AttrInterface<"DomainKindAttrInterface"> {
  let cppNamespace = "::mlir::mhlo_ext";
  let description = [{
    A host's own kind of domain. It says what is true of each op, such as its
    pipeline stage; the domain passes fence the edges where that changes.
  }];
  let methods = [
    InterfaceMethod<"What is true of the op; null for nothing.",
      "::mlir::Attribute", "getSide", (ins "::mlir::Operation *":$op)>,
    InterfaceMethod<"What is true of a block's argument; null for nothing.",
      "::mlir::Attribute", "getArgumentSide",
      (ins "::mlir::BlockArgument":$argument), "", "return {};">,
    InterfaceMethod<"Makes `side` true of the op; null makes nothing true.",
      "void", "setSide", (ins "::mlir::Operation *":$op, "::mlir::Attribute":$side)>
  ];
}

#endif // MHLO_EXT_INTERFACES_TD
