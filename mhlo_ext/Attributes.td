//===- Attributes.td - Shardings, layouts and aliases ------*- tablegen -*-===//

#ifndef MHLO_EXT_ATTRIBUTES_TD
#define MHLO_EXT_ATTRIBUTES_TD

include "mhlo_ext/Dialect.td"

class MhloExt_Attr<string name, string attrMnemonic>
    : AttrDef<MhloExt_Dialect, name> {
  let mnemonic = attrMnemonic;
}

def MhloExt_ShardingAttr : MhloExt_Attr<"Sharding", "sharding"> {
  let summary = "Which devices hold which part of a value";
  let description = [{
    Written in XLA's syntax, in quotes:

    ```mlir
    #mhlo_ext.sharding<"{devices=[2,1,4]<=[8] last_tile_dim_replicate}">
    #mhlo_ext.sharding<"{{maximal device=0}, {replicated}}">
    ```

    Shardings that place data alike are one attribute, however they were
    spelled: ids are sorted within each group of replicas, become an iota
    wherever they form one, and `metadata` is left out.
  }];
  let parameters = (ins
    "::mlir::mhlo_ext::detail::ShardingLeaf":$leaf,
    "bool":$tuple,
    ArrayRefParameter<"ShardingAttr">:$elements
  );
  let genAccessors = 0;
  let skipDefaultBuilders = 1;
  let hasCustomAssemblyFormat = 1;
  let builders = [
    AttrBuilder<(ins "::mlir::mhlo_ext::detail::ShardingLeaf":$leaf)>
  ];
  let extraClassDeclaration = [{
    /// Reads XLA's syntax; null after an error.
    static ShardingAttr
    fromString(::mlir::MLIRContext *context, ::llvm::StringRef text,
               ::llvm::function_ref<::mlir::InFlightDiagnostic()> emitError);
    /// One sharding for each leaf of a tuple, or result of an op.
    static ShardingAttr getTuple(::mlir::MLIRContext *context,
                                 ::llvm::ArrayRef<ShardingAttr> leaves);

    /// XLA's syntax.
    std::string str() const;

    bool isTuple() const;
    ::llvm::ArrayRef<ShardingAttr> getElements() const;
    /// The one leaf of a tuple whose leaves are all equal; otherwise itself.
    ShardingAttr collapse() const;
    /// The device of `{maximal device=N}`.
    std::optional<int64_t> getSingleDevice() const;

    /// Checks that this can shard values of `types`, on `numDevices` devices
    /// where that is above 1.
    ::llvm::LogicalResult
    verifyFor(::mlir::TypeRange types, int64_t numDevices,
              ::llvm::function_ref<::mlir::InFlightDiagnostic()> emitError) const;

    /// For the library's own use.
    const detail::ShardingLeaf &getLeaf() const;
  }];
}

def MhloExt_LayoutAttr : MhloExt_Attr<"Layout", "layout"> {
  let summary = "The order in memory of an array's dimensions";
  let description = [{
    Written in XLA's syntax, in quotes: the dimensions from minor to major,
    then any tiles, bits per element and memory space.

    ```mlir
    #mhlo_ext.layout<"{0,1}">
    #mhlo_ext.layout<"{1,0:T(8,128)(2,1)E(4)S(1)}">
    ```

    XLA's other parts (`D`, `L`, `#`, `*`, `SC`, `P`, `M`) are kept as text.
  }];
  let parameters = (ins
    ArrayRefParameter<"int64_t">:$minorToMajor,
    ArrayRefParameter<"::mlir::DenseI64ArrayAttr", "-1 stands for `*`">:$tiles,
    AttrOrTypeParameter<"int64_t", "0 for the type's own">:$elementBits,
    "int64_t":$memorySpace,
    ArrayRefParameter<"::mlir::StringAttr">:$otherParts
  );
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let builders = [
    AttrBuilder<(ins "::llvm::ArrayRef<int64_t>":$minorToMajor), [{
      return $_get($_ctxt, minorToMajor,
                   ::llvm::ArrayRef<::mlir::DenseI64ArrayAttr>(), 0, 0,
                   ::llvm::ArrayRef<::mlir::StringAttr>());
    }]>
  ];
  let extraClassDeclaration = [{
    /// Reads XLA's syntax; null after an error.
    static LayoutAttr
    fromString(::mlir::MLIRContext *context, ::llvm::StringRef text,
               ::llvm::function_ref<::mlir::InFlightDiagnostic()> emitError);
    static LayoutAttr getRowMajor(::mlir::MLIRContext *context, int64_t rank);

    /// XLA's syntax.
    std::string str() const;

    int64_t getRank() const { return getMinorToMajor().size(); }
    /// Whether there is more than the order of the dimensions.
    bool hasDetails() const;
    /// Row-major, with no details.
    bool isDefault() const;
    /// The same details over another order.
    LayoutAttr withOrder(::llvm::ArrayRef<int64_t> minorToMajor) const;
  }];
}

def MhloExt_BoundsAttr : MhloExt_Attr<"Bounds", "bounds"> {
  let summary = "Upper bounds of dynamic dimensions, as a tensor's encoding";
  let description = [{
    HLO's `f32[<=4,2]` is `tensor<?x2xf32, #mhlo_ext.bounds<4, ?>>`.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$bounds);
  let hasCustomAssemblyFormat = 1;
}

def MhloExt_AliasAttr : MhloExt_Attr<"Alias", "alias"> {
  let summary = "A part of a result that shares memory with part of an input";
  let description = [{
    The paths lead through tuples. `required` is XLA's `must-alias`.

    ```mlir
    #mhlo_ext.alias<output = [1], input = 0, path = [], required = false>
    ```
  }];
  let parameters = (ins
    OptionalArrayRefParameter<"int64_t">:$outputPath,
    "int64_t":$input,
    OptionalArrayRefParameter<"int64_t">:$inputPath,
    "bool":$required
  );
  let assemblyFormat = [{
    `<` `output` `=` ` ` `[` (`]`):($outputPath^ `]`)? `,` `input` `=` $input `,`
    `path` `=` ` ` `[` (`]`):($inputPath^ `]`)? `,` `required` `=` $required `>`
  }];
}

#endif // MHLO_EXT_ATTRIBUTES_TD
