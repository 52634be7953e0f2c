//===- SdyOps.td - The syntax of Shardy --------------------*- tablegen -*-===//

include "mhlo_ext/StandInBase.td"

def Sdy_Dialect : StandInDialect<"sdy">;

def MeshOp : StandInOp<Sdy_Dialect, "mesh",
    (ins SymbolNameAttr:$sym_name, AnyAttr:$mesh), (outs),
    [{$sym_name `=` custom<Stripped>($mesh, "\"sdy.mesh\"") attr-dict}], "",
    [Symbol]>;

class ShardOp<string mnemonic, list<Trait> traits>
    : StandInOp<Sdy_Dialect, mnemonic, (ins AnyType:$input, AnyAttr:$sharding),
        (outs AnyType:$result),
        [{$input custom<Stripped>($sharding, "\"sdy.sharding\"") attr-dict `:`
          type($result)}], "",
        !listconcat(traits, [AllTypesMatch<["input", "result"]>])>;

// A constraint without users still says how its operand is sharded.
def ShardingConstraintOp : ShardOp<"sharding_constraint", []>;
def ReshardOp : ShardOp<"reshard", [Pure]>;

def ShardingGroupOp : StandInOp<Sdy_Dialect, "sharding_group",
    (ins AnyType:$input, I64Attr:$group_id), (outs),
    "$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)", "", []>;

def ReturnOp : StandInReturnOp<Sdy_Dialect>;

def ManualComputationOp : StandInOp<Sdy_Dialect, "manual_computation",
    (ins Variadic<AnyType>:$tensors, AnyAttr:$in_shardings,
         AnyAttr:$out_shardings, AnyAttr:$manual_axes),
    (outs Variadic<AnyType>:$values), [{
      `(` operands `)`
      `in_shardings` `` `=` `` custom<ShardingList>($in_shardings)
      `out_shardings` `` `=` `` custom<ShardingList>($out_shardings)
      `manual_axes` `` `=` `` custom<ManualAxes>($manual_axes)
      custom<RegionWithArguments>($body) attr-dict `:`
      functional-type(operands, results)
    }], "ManualRegion", [RecursiveMemoryEffects, IsolatedFromAbove]> {
  let regions = (region SizedRegion<1>:$body);
}
