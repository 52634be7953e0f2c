//===- StablehloAttrs.cpp - StableHLO's attributes ------------------------===//

#include "lib/Transforms/Legalize/StablehloAttrs.h"

#include "lib/IR/CheckSupport.h"
#include "lib/IR/Origin.h"
#include "lib/IR/Verbatim.h"
#include "lib/Semantics/DialectSemantics.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

Attribute StablehloSpelling::getAttr(const Twine &text) {
  auto [known, isNew] = attrs.try_emplace(("#stablehlo" + text).str());
  if (isNew)
    known->second = parseAttribute(known->first(), context);
  return known->second;
}

FailureOr<SmallVector<Type>> StablehloSpelling::flatten(TypeRange types,
                                                        Location loc) {
  SmallVector<Type> leaves = getLeafTypes(types);
  for (Type &type : leaves) {
    auto array = dyn_cast<RankedTensorType>(type);
    if (isa<HandleType>(type) ||
        (array && array.getElementType().isSignedInteger()))
      return emitError(loc) << "StableHLO has no type like " << type;
    if (auto buffer = dyn_cast<MemRefType>(type)) {
      auto layout = dyn_cast<LayoutAttr>(buffer.getLayout());
      if (layout && !layout.isDefault())
        return emitError(loc) << "StableHLO has no type like " << type;
      type = MemRefType::get(buffer.getShape(), buffer.getElementType());
    }
    if (isa<TokenType>(type))
      type = parseType("!stablehlo.token", context);
    if (!array || !isa_and_present<BoundsAttr>(array.getEncoding()))
      continue;
    std::string bounds = printToString(array.getEncoding());
    type = array.cloneWithEncoding(
        getAttr(".bounds<" + StringRef(bounds).split('<').second));
  }
  return leaves;
}

InFlightDiagnostic AttrConverter::emitError() {
  hasFailed = true;
  InFlightDiagnostic error = mlir::emitError(op->getLoc()) << "cannot turn ";
  if (StringRef name = Origin(op->getLoc()).name; !name.empty())
    return std::move(error << "'" << name << "' into StableHLO: ");
  return std::move(error << "this " << op->getName() << " into StableHLO: ");
}

StringRef AttrConverter::take(StringRef key) {
  taken.insert(key);
  return getVerbatimText(op, key);
}

void AttrConverter::parse(StringRef key,
                          function_ref<ParseResult(TextCursor &)> read) {
  StringRef text = take(key);
  auto onError = [&](const char *) {
    return std::move(emitError() << key << ": ");
  };
  TextCursor cursor(text, onError);
  if (!text.empty() && (read(cursor) || cursor.expectEnd()))
    hasFailed = true;
}

void AttrConverter::copy(StringRef names) {
  for (StringRef name : llvm::split(names, ' '))
    if (Attribute value = op->getAttr(name))
      add(name, value);
}

void AttrConverter::addSpelled(StringRef name, const Twine &text) {
  if (Attribute value = spelling.getAttr(text))
    add(name, value);
  else
    emitError() << "its " << name << " cannot be " << text;
}

void AttrConverter::addFlag(StringRef name, StringRef key, bool isRequired) {
  if (bool isSet = take(key) == "true"; isSet || isRequired)
    add(name, builder.getBoolAttr(isSet));
}

void AttrConverter::addInteger(StringRef name, unsigned width, int64_t value) {
  if (llvm::isIntN(width, value))
    add(name, builder.getIntegerAttr(builder.getIntegerType(width), value));
  else
    emitError() << "its " << name << " cannot be " << value;
}

void AttrConverter::addCase(StringRef name, StringRef enumeration,
                            StringRef word) {
  word.consume_front_insensitive("rng_");
  if (word.empty() || !llvm::all_of(word, continuesWord))
    emitError() << "its " << name << " cannot be '" << word << "'";
  else
    addSpelled(name, "<" + enumeration + " " + word.upper() + ">");
}

void AttrConverter::addRecord(StringRef name, StringRef record,
                              StringRef fields) {
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::ListSeparator comma;
  for (StringRef field : llvm::split(fields, ' ')) {
    if (auto single = op->getAttrOfType<IntegerAttr>(field))
      os << comma << field << " = " << single.getInt();
    if (ArrayRef<int64_t> list = getIntegersAttr(op, field); !list.empty()) {
      llvm::interleaveComma(list, os << comma << field << " = [");
      os << ']';
    }
  }
  addSpelled(name, "." + record + "<" + text + ">");
}

static Attribute getMatrix(Builder &builder, int64_t columns,
                           ArrayRef<int64_t> values) {
  auto rows =
      static_cast<int64_t>(values.size()) / std::max<int64_t>(columns, 1);
  return DenseIntElementsAttr::get(
      RankedTensorType::get({rows, columns}, builder.getI64Type()), values);
}

/// Takes StableHLO's names for the strides, and the base's and the window's
/// dilations.
void AttrConverter::addWindow(StringRef strides, StringRef base,
                              StringRef window) {
  for (auto [from, to] :
       {std::pair<StringRef, StringRef>("window_strides", strides),
        {"base_dilations", base},
        {"window_dilations", window}})
    if (Attribute value = op->getAttr(from); value && !to.empty())
      add(to, value);
    else if (llvm::any_of(getIntegersAttr(op, from),
                          [](int64_t n) { return n != 1; }))
      emitError() << "its window is dilated";
  ArrayRef<int64_t> low = getIntegersAttr(op, "padding_low"),
                    high = getIntegersAttr(op, "padding_high");
  SmallVector<int64_t> pairs;
  for (auto [before, after] : llvm::zip_longest(low, high))
    pairs.append({before.value_or(0), after.value_or(0)});
  if (!pairs.empty())
    add("padding", getMatrix(builder, 2, pairs));
}

void AttrConverter::addPrecision() {
  SmallVector<Attribute> each;
  parse("operand_precision", [&](TextCursor &cursor) {
    return cursor.parseList('{', '}', [&] {
      addCase("precision_config", "precision", cursor.readWord());
      each.push_back(attrs.erase("precision_config"));
      return success(each.back() != nullptr);
    });
  });
  if (!each.empty() && !hasFailed)
    add("precision_config", builder.getArrayAttr(each));
}

/// `dot_bf16_bf16_f32_x3` names the two inputs, the sum, and how many products.
void AttrConverter::addDotAlgorithm() {
  StringRef name = take("algorithm");
  if (name.empty() || name == "unset")
    return;
  auto parts = llvm::to_vector(llvm::split(name, '_'));
  unsigned numProducts = 1;
  if (parts.size() == 5 &&
      !parts.back().drop_front().getAsInteger(10, numProducts))
    parts.pop_back();
  if (parts.size() != 4 ||
      !llvm::all_of(llvm::drop_begin(parts), [](StringRef type) {
        return isOneOf(type, "bf16 f16 f32 f64 tf32");
      }))
    return void(emitError() << "its algorithm is " << name);
  addSpelled("algorithm",
             ".dot_algorithm<lhs_precision_type = " + parts[1] +
                 ", rhs_precision_type = " + parts[2] +
                 ", accumulation_type = " + parts[3] +
                 ", lhs_component_count = 1, rhs_component_count = 1, "
                 "num_primitive_operations = " +
                 Twine(numProducts) +
                 ", allow_imprecise_accumulation = false>");
}

void AttrConverter::addRaggedDot() {
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::ListSeparator comma;
  for (auto [key, field] : {std::pair("lhs_batch_dims", "lhs_batching"),
                            {"rhs_batch_dims", "rhs_batching"},
                            {"lhs_contracting_dims", "lhs_contracting"},
                            {"rhs_contracting_dims", "rhs_contracting"},
                            {"lhs_ragged_dims", "lhs_ragged"},
                            {"rhs_group_dims", "rhs_group"}}) {
    SmallVector<int64_t> list;
    parse(key, [&](TextCursor &cursor) {
      return cursor.parseIntegers('{', '}', list);
    });
    if (list.empty())
      continue;
    llvm::interleaveComma(list, os << comma << field << "_dimensions = [");
    os << ']';
  }
  auto parseChlo = [&](const Twine &spelled) {
    return parseAttribute(("#chlo" + spelled).str(), op->getContext());
  };
  Attribute numbers = parseChlo(".ragged_dot<" + text + ">");
  if (!numbers)
    return void(emitError() << "its dimensions cannot be " << text);
  add("ragged_dot_dimension_numbers", numbers);
  addPrecision();
  if (auto each = dyn_cast_if_present<ArrayAttr>(attrs.get("precision_config")))
    add("precision_config",
        builder.getArrayAttr(
            llvm::map_to_vector(each, [&](Attribute precision) {
              return parseChlo(
                  StringRef(printToString(precision)).drop_until([](char c) {
                    return c == '<';
                  }));
            })));
}

/// The custom call that JAX writes for it.
void AttrConverter::addRaggedAllToAll() {
  addGroups("replica_groups", /*fillsEmpty=*/true);
  NamedAttrList config;
  if (Attribute groups = attrs.erase("replica_groups"))
    config.set("replica_groups", groups);
  parse("channel_id", [&](TextCursor &cursor) {
    int64_t id = 0;
    ParseResult parsed = cursor.parseInteger(id);
    config.set("channel_id", builder.getI64IntegerAttr(id));
    return parsed;
  });
  add("call_target_name", builder.getStringAttr("ragged_all_to_all"));
  add("backend_config", config.getDictionary(op->getContext()));
  addInteger("api_version", 32, 4);
}

void AttrConverter::addConvolution() {
  addWindow("window_strides", "lhs_dilation", "rhs_dilation");
  if (ArrayRef<int64_t> reversal = getIntegersAttr(op, "window_reversal");
      !reversal.empty())
    add("window_reversal",
        builder.getDenseBoolArrayAttr(llvm::to_vector_of<bool>(reversal)));
  for (StringRef name : {"feature_group_count", "batch_group_count"})
    addInteger(name, 64, getIntegerAttr(op, name, 1));
  if (auto labels = getHloSemantics().getConvolutionLabels(op))
    addSpelled("dimension_numbers", spellStablehloLabels(*labels));
  addPrecision();
}

void AttrConverter::addChannel(int type) {
  parse("channel_id", [&](TextCursor &cursor) {
    int64_t id = 0;
    ParseResult parsed = cursor.parseInteger(id);
    addSpelled("channel_handle", ".channel_handle<handle = " + Twine(id) +
                                     ", type = " + Twine(type) + ">");
    return parsed;
  });
}

/// No groups mean one group of all, which some of StableHLO's ops must spell
/// out.
void AttrConverter::addGroups(StringRef name, bool fillsEmpty) {
  ReplicaGroups groups;
  parse(name,
        [&](TextCursor &cursor) { return parseReplicaGroups(cursor, groups); });
  if (groups.empty() && fillsEmpty) {
    bool isOfPartitions = attrs.get("channel_handle") &&
                          op->getName().stripDialect() == "all_to_all";
    int64_t count = isOfPartitions
                        ? getNumPartitions(op)
                        : getIntegerAttr(op->getParentOfType<ModuleOp>(),
                                         kReplicasAttrName, 1);
    if (count > 1 << 22)
      return void(emitError() << "it is over " << count << " devices");
    llvm::append_range(groups.emplace_back(), llvm::seq(count));
  }
  size_t width = name == "source_target_pairs" ? 2 : 0;
  for (ArrayRef<int64_t> group : groups)
    width = std::max(width, group.size());
  if (width * groups.size() > 1 << 24)
    return void(emitError() << "its groups differ too much in size");
  SmallVector<int64_t> ids;
  for (ArrayRef<int64_t> group : groups) {
    llvm::append_range(ids, group);
    ids.append(width - group.size(), -1);
  }
  add(name, getMatrix(builder, static_cast<int64_t>(width), ids));
  if (op->getName().stripDialect() == "all_to_all")
    addInteger("split_count", 64, static_cast<int64_t>(width));
}

void AttrConverter::addCollective(StringRef mnemonic) {
  addChannel(1);
  if (take("use_global_device_ids") == "true")
    add("use_global_device_ids", builder.getUnitAttr());
  addGroups(mnemonic == "collective_permute" ? "source_target_pairs"
                                             : "replica_groups",
            /*fillsEmpty=*/mnemonic != "all_reduce" &&
                mnemonic != "collective_permute");
  copy("all_gather_dim scatter_dimension");
  if (mnemonic == "all_to_all")
    for (StringRef name : {"split_dimension", "concat_dimension"})
      addInteger(name, 64, getIntegerAttr(op, "split_dimension"));
  // An asynchronous op has it as text.
  parse("dimensions", [&](TextCursor &cursor) {
    SmallVector<int64_t> dimensions;
    ParseResult parsed = cursor.parseIntegers('{', '}', dimensions);
    addInteger("all_gather_dim", 64,
               dimensions.empty() ? 0 : dimensions.front());
    return parsed;
  });
  take("constrain_layout");
}

void AttrConverter::addCustomCall() {
  copy("call_target_name has_side_effect");
  StringRef version = take("api_version");
  int number = version.ends_with("TYPED_FFI")           ? 4
               : version.ends_with("RETURNING_UNIFIED") ? 3
               : version.ends_with("RETURNING")         ? 2
                                                        : 1;
  if (number != 1)
    addInteger("api_version", 32, number);
  std::string config = take("backend_config").str();
  if (StringRef(config).starts_with("\""))
    parse("backend_config", [&](TextCursor &cursor) {
      config.clear();
      return cursor.parseString(config);
    });
  Attribute value = builder.getStringAttr(config);
  if (number == 4) {
    ScopedDiagnosticHandler quiet(op->getContext(), [](Diagnostic &) {});
    value = parseAttribute(config.empty() ? "{}" : config, op->getContext());
  }
  // What a compiler has written there in JSON goes where JAX puts a dictionary.
  if (number == 4 && !isa_and_present<DictionaryAttr>(value))
    add("mhlo.backend_config", builder.getStringAttr(config));
  else if (!config.empty() || number == 4)
    add("backend_config", value);

  // A library's convolution describes itself by these, which stay HLO's text.
  NamedAttrList convolution;
  for (StringRef key :
       llvm::split("batch_group_count dim_labels feature_group_count "
                   "operand_precision padding_type window",
                   ' '))
    if (StringRef text = take(key); !text.empty())
      convolution.set(key, builder.getStringAttr(text));
  if (!convolution.empty())
    add("xla.convolution", convolution.getDictionary(op->getContext()));

  SmallVector<Attribute> aliases;
  for (const InPlaceUpdate &update : getHloSemantics().getDeclaredUpdates(op)) {
    std::string text;
    llvm::raw_string_ostream os(text);
    llvm::interleaveComma(
        update.resultPath,
        os << ".output_operand_alias<output_tuple_indices = [");
    os << "], operand_index = " << update.operand
       << ", operand_tuple_indices = [";
    llvm::interleaveComma(update.operandPath, os);
    aliases.push_back(spelling.getAttr(text + "]>"));
  }
  if (!aliases.empty())
    add("output_operand_aliases", builder.getArrayAttr(aliases));
}

void AttrConverter::addOthers(StringRef mnemonic) {
  auto addString = [&](StringRef key) {
    parse(key, [&](TextCursor &cursor) {
      std::string text;
      ParseResult parsed = cursor.parseString(text);
      add(key, builder.getStringAttr(text));
      return parsed;
    });
  };
  if (mnemonic == "rng") {
    addCase("rng_distribution", "rng_distribution", take("distribution"));
  } else if (mnemonic == "rng_bit_generator") {
    addCase("rng_algorithm", "rng_algorithm", take("algorithm"));
  } else if (mnemonic == "fft") {
    addCase("fft_type", "fft_type", op->getAttrOfType<StringAttr>("fft_type"));
  } else if (mnemonic == "cholesky") {
    addFlag("lower", "lower", /*isRequired=*/true);
  } else if (mnemonic == "triangular_solve") {
    for (StringRef name : {"left_side", "lower", "unit_diagonal"})
      addFlag(name, name, /*isRequired=*/true);
    StringRef how = take("transpose_a");
    addCase("transpose_a", "transpose", how.empty() ? "NO_TRANSPOSE" : how);
  } else if (mnemonic.starts_with("batch_norm_")) {
    double epsilon = 0;
    int64_t feature = 0;
    if (take("epsilon").getAsDouble(epsilon) ||
        take("feature_index").getAsInteger(10, feature))
      emitError() << "it needs a number for epsilon, and for feature_index";
    add("epsilon", builder.getF32FloatAttr(static_cast<float>(epsilon)));
    addInteger("feature_index", 64, feature);
  } else if (mnemonic == "reduce_precision") {
    for (StringRef name : {"exponent_bits", "mantissa_bits"})
      addInteger(name, 32, getIntegerAttr(op, name));
  } else if (mnemonic == "send" || mnemonic == "recv") {
    addFlag("is_host_transfer", "is_host_transfer");
    addChannel(!attrs.get("is_host_transfer") ? 1 : mnemonic == "send" ? 2 : 3);
  } else if (mnemonic == "infeed" || mnemonic == "outfeed") {
    addString((mnemonic + "_config").str());
  } else if (take("result_accuracy") == "{mode=highest}") {
    addSpelled(
        "result_accuracy",
        ".result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>");
  } else if (!take("result_accuracy").empty()) {
    emitError() << "its result_accuracy is " << take("result_accuracy");
  } else if (mnemonic == "top_k" && take("largest") == "false") {
    emitError() << "chlo.top_k finds only the largest";
  }
}

void AttrConverter::convert() {
  StringRef mnemonic = op->getName().stripDialect();
  mnemonic.consume_back("_start");
  copy("broadcast_dimensions dimension dimensions edge_padding_low "
       "edge_padding_high fft_length interior_padding iota_dimension k "
       "limit_indices permutation slice_sizes start_indices strides");
  if (mnemonic == "compare") {
    addCase("comparison_direction", "comparison_direction",
            op->getAttrOfType<StringAttr>("comparison_direction"));
    if (auto type = op->getAttrOfType<StringAttr>("compare_type"))
      addCase("compare_type", "comparison_type", type);
    else if (take("order").equals_insensitive("total"))
      addCase("compare_type", "comparison_type", "TOTALORDER");
  } else if (mnemonic == "dot_general") {
    addRecord("dot_dimension_numbers", "dot",
              "lhs_batching_dimensions rhs_batching_dimensions "
              "lhs_contracting_dimensions rhs_contracting_dimensions");
    addPrecision();
    addDotAlgorithm();
  } else if (mnemonic == "ragged_dot") {
    addRaggedDot();
  } else if (mnemonic == "ragged_all_to_all") {
    addRaggedAllToAll();
  } else if (mnemonic == "convolution") {
    addConvolution();
  } else if (mnemonic == "gather") {
    addRecord("dimension_numbers", "gather",
              "offset_dims collapsed_slice_dims operand_batching_dims "
              "start_indices_batching_dims start_index_map index_vector_dim");
    addFlag("indices_are_sorted", "indices_are_sorted");
  } else if (mnemonic == "scatter") {
    addRecord("scatter_dimension_numbers", "scatter",
              "update_window_dims inserted_window_dims input_batching_dims "
              "scatter_indices_batching_dims scatter_dims_to_operand_dims "
              "index_vector_dim");
    addFlag("indices_are_sorted", "indices_are_sorted");
    addFlag("unique_indices", "unique_indices");
  } else if (mnemonic == "reduce_window" || mnemonic == "select_and_scatter") {
    add("window_dimensions",
        builder.getDenseI64ArrayAttr(getIntegersAttr(op, "window_dimensions")));
    bool dilates = mnemonic == "reduce_window";
    addWindow("window_strides", dilates ? "base_dilations" : "",
              dilates ? "window_dilations" : "");
  } else if (mnemonic == "map") {
    add("dimensions", builder.getDenseI64ArrayAttr(
                          getLogicalAxes(getRank(op->getResult(0).getType()))));
  } else if (mnemonic == "sort") {
    addFlag("is_stable", "is_stable");
  } else if (mnemonic == "custom_call") {
    addCustomCall();
  } else if (isOneOf(mnemonic,
                     "all_gather all_reduce all_to_all reduce_scatter "
                     "collective_broadcast collective_permute")) {
    addCollective(mnemonic);
  } else {
    addOthers(mnemonic);
  }
}

ParseResult mhlo_ext::parseFrontendAttrs(TextCursor &cursor,
                                         MLIRContext *context,
                                         NamedAttrList &attrs) {
  return cursor.parseList('{', '}', [&]() -> ParseResult {
    StringRef key = cursor.readWord(), raw;
    std::string text;
    if (key.empty())
      return cursor.emitExpected("a key");
    if (cursor.expect('=') || (cursor.peek() == '"' ? cursor.parseString(text)
                                                    : cursor.parseRaw(raw)))
      return failure();
    attrs.set(key, StringAttr::get(context, text + raw));
    return success();
  });
}

FailureOr<NamedAttrList> AttrConverter::finish() {
  NamedAttrList frontend;
  parse("frontend_attributes", [&](TextCursor &cursor) {
    return parseFrontendAttrs(cursor, op->getContext(), frontend);
  });
  if (!frontend.empty())
    add(kFrontendAttrName, frontend.getDictionary(op->getContext()));
  // These only record how XLA ran or chose to run the op.
  constexpr StringLiteral kHints =
      "backend_config sharding statistics origin parameter_replication "
      "schedule outer_dimension_partitions async_execution_thread "
      "execution_thread cross_program_prefetch_index is_composite domain.entry "
      "domain.exit";
  if (auto verbatim = op->getAttrOfType<DictionaryAttr>(kVerbatimAttrName);
      verbatim && !isa<ModuleOp>(op))
    for (NamedAttribute attr : verbatim)
      if (!taken.contains(attr.getName()) && !isOneOf(attr.getName(), kHints))
        emitError() << "it has no place for the attribute '"
                    << attr.getName().getValue() << "'";
  if (hasFailed)
    return failure();
  return std::move(attrs);
}
