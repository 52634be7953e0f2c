//===- ArrayOpInterface.td - A host's own ops --------------*- tablegen -*-===//

#ifndef MHLO_EXT_ARRAYOPINTERFACE_TD
#define MHLO_EXT_ARRAYOPINTERFACE_TD

include "mlir/IR/Interfaces.td"

def ArrayOpInterface : OpInterface<"ArrayOpInterface"> {
  let cppNamespace = "::mlir::mhlo_ext";
  let description = [{
    Tells the passes what an op on ranked tensors means. Each default is the
    cautious answer. Effects come from MLIR's `MemoryEffectOpInterface`, and
    shardings from the attribute `mhlo_ext.sharding`.
  }];
  let methods = [
    InterfaceMethod<[{
        How the layouts of the operands and results are tied. A relation that
        the op's shapes contradict counts as `Fixed`.
      }], "::mlir::mhlo_ext::LayoutRelation", "getLayoutRelation", (ins), "",
      "return ::mlir::mhlo_ext::LayoutRelation::Fixed;">,
    InterfaceMethod<[{
        For `Transpose`, the operand's dimension for each of the result's. For
        `Broadcast`, the result's dimension for each of the operand's.
      }], "::llvm::SmallVector<int64_t>", "getDimensionMap", (ins), "",
      "return {};">,
    InterfaceMethod<[{
        The layouts that the op must have: one for each operand and then one
        for each result, or none at all.
      }], "::llvm::SmallVector<::mlir::mhlo_ext::LayoutAttr>",
      "getDemandedLayouts", (ins), "", "return {};">,
    InterfaceMethod<[{
        The work of one run. An op whose work is unknown is never repeated.
      }], "::std::optional<double>", "getFlops", (ins), "",
      "return ::std::nullopt;">
  ];
}

#endif // MHLO_EXT_ARRAYOPINTERFACE_TD
