//===- ComputationReader.cpp - Reads HLO's computations -------------------===//

#include "lib/Hlo/ComputationReader.h"

#include "lib/Hlo/Literals.h"
#include "lib/IR/CheckSupport.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using namespace mlir::mhlo_ext::hlo;

Location ComputationReader::getLoc(const Instruction &instruction) {
  return instruction.metadata.locate(builder.getStringAttr(instruction.name),
                                     locate(instruction.name.begin()));
}

ParseResult ComputationReader::parseOperand(Value &operand) {
  const char *start = cursor.position();
  Shape shape;
  StringRef name;
  if ((shapes.atShape() && shapes.parse(shape)) || parseName(cursor, name))
    return failure();
  operand = values.lookup(name);
  if (!operand)
    return cursor.emitError(name.begin())
           << "no instruction '" << name << "' is defined before this";
  if (shape.type && !typesFit(shape.type, operand.getType()))
    return cursor.emitError(start)
           << "'" << name << "' is written as " << shape.type << ", but is "
           << operand.getType();
  return success();
}

ParseResult ComputationReader::parseAttributes(ArrayRef<Field> fields,
                                               Instruction &instruction) {
  Attributes &attrs = instruction.attrs;
  if (attributes.parseEach([&](StringRef key) -> ParseResult {
        for (const Field &field : fields)
          if (field.key == key)
            return attributes.parseField(field, attrs);
        if (key == "metadata")
          return metadataReader.parse(cursor, instruction.metadata);
        if (key == "sharding")
          return attributes.parseSharding(instruction.shape.type, attrs);
        if (key != "control-predecessors")
          return attributes.parseVerbatim(key, attrs);
        return cursor.parseList('{', '}', [&] {
          return parseOperand(instruction.after.emplace_back());
        });
      }))
    return failure();
  if (instruction.shape.layout)
    attrs.structured.append(kLayoutAttrName, instruction.shape.layout);
  attrs.seal(builder.getContext());
  return success();
}

ParseResult ComputationReader::parseParameter(Instruction &instruction,
                                              Value &result) {
  int64_t number = 0;
  if (cursor.expect('('))
    return failure();
  const char *start = cursor.position();
  if (cursor.parseInteger(number) || cursor.expect(')') ||
      parseAttributes({}, instruction))
    return failure();
  if (number < 0 || number >= kMaxParameters)
    return cursor.emitError(start) << "parameters are numbered from 0 to "
                                   << kMaxParameters - 1 << ", not " << number;
  if (!instruction.after.empty())
    return cursor.emitError(start)
           << "a parameter cannot have control-predecessors";

  Block *block = builder.getBlock();
  while (block->getNumArguments() <= number) {
    block->addArgument(builder.getNoneType(), builder.getUnknownLoc());
    parameterAttrs.emplace_back();
  }
  if (parameterAttrs[number])
    return cursor.emitError(start)
           << "parameter " << number << " is defined twice";
  parameterAttrs[number] =
      instruction.attrs.structured.getDictionary(builder.getContext());
  BlockArgument argument = block->getArgument(number);
  argument.setType(instruction.shape.type);
  argument.setLoc(getLoc(instruction));
  result = argument;
  return success();
}

ParseResult ComputationReader::parseOp(Instruction &instruction,
                                       Value &result) {
  const Opcode &opcode = opcodes.lookup(instruction.opcode);
  NamedAttrList &attrs = instruction.attrs.structured;
  if (instruction.opcode == "constant") {
    Attribute literal;
    if (cursor.expect('(') ||
        parseLiteral(cursor, shapes, instruction.shape.type, literal) ||
        cursor.expect(')'))
      return failure();
    if (literal)
      attrs.append("value", literal);
  } else if (cursor.parseList('(', ')', [&] {
               return parseOperand(instruction.operands.emplace_back());
             })) {
    return failure();
  }

  if (opcodes.isUnknown(opcode))
    attrs.append("opcode", builder.getStringAttr(instruction.opcode));
  else if (opcode.spelling != instruction.opcode)
    attrs.append("comparison_direction",
                 builder.getStringAttr(getOldComparison(instruction.opcode)));
  if (parseAttributes(opcode.fields, instruction))
    return failure();
  if (instruction.opcode == "broadcast" && !attrs.get("broadcast_dimensions"))
    attrs.append("broadcast_dimensions", builder.getDenseI64ArrayAttr({}));

  OperationState state(getLoc(instruction), opcode.op);
  state.attributes = std::move(attrs);
  state.addTypes(instruction.shape.type);
  if (failed(
          addHloOperands(state, instruction.operands, instruction.after, [&] {
            return cursor.emitError(instruction.opcode.begin())
                   << instruction.opcode << " ";
          })))
    return failure();
  result = builder.create(state)->getResult(0);
  return success();
}

ParseResult ComputationReader::parseInstruction(Value &result) {
  Instruction instruction;
  if (parseName(cursor, instruction.name) || cursor.expect('=') ||
      shapes.parse(instruction.shape))
    return failure();
  instruction.opcode = cursor.readWord();
  if (instruction.opcode.empty())
    return cursor.emitExpected("an opcode");
  if (instruction.opcode == "parameter" ? parseParameter(instruction, result)
                                        : parseOp(instruction, result))
    return failure();
  auto [earlier, isNew] = values.try_emplace(instruction.name, result);
  if (isNew)
    return success();
  InFlightDiagnostic error = cursor.emitError(instruction.name.begin())
                             << "'" << instruction.name << "' is defined twice";
  error.attachNote(earlier->second.getLoc()) << "first defined here";
  return error;
}

ParseResult ComputationReader::parseBody(Value &root) {
  if (cursor.expect('{'))
    return failure();
  Value last;
  do {
    const char *start = cursor.position();
    bool isRoot = cursor.consumeWord("ROOT");
    if (isRoot && root)
      return cursor.emitError(start) << "the computation has a second ROOT";
    if (cursor.atEnd())
      return cursor.emitExpected("an instruction or '}'");
    if (parseInstruction(last))
      return failure();
    if (isRoot)
      root = last;
  } while (!cursor.consume('}'));
  if (!root)
    root = last;
  return success();
}

ParseResult ComputationReader::parseSignature(FunctionType &signature) {
  SmallVector<Type> parameters;
  Shape shape;
  if (cursor.parseList('(', ')',
                       [&]() -> ParseResult {
                         StringRef name;
                         if (parseName(cursor, name) || cursor.expect(':') ||
                             shapes.parse(shape))
                           return failure();
                         parameters.push_back(shape.type);
                         return success();
                       }) ||
      cursor.expect("->") || shapes.parse(shape))
    return failure();
  signature = builder.getFunctionType(parameters, shape.type);
  return success();
}

FailureOr<func::FuncOp> ComputationReader::parse(ModuleOp module) {
  StringRef name;
  FunctionType signature;
  if (parseName(cursor, name) ||
      (cursor.peek() == '(' && parseSignature(signature)))
    return failure();
  builder.setInsertionPointToEnd(module.getBody());
  auto function = func::FuncOp::create(builder, locate(name.begin()), name,
                                       builder.getFunctionType({}, {}));
  function.setPrivate();
  Block *body = builder.createBlock(&function.getBody());
  values.shrink_and_clear();
  parameterAttrs.clear();

  Value root;
  Attributes attrs;
  if (parseBody(root) || attributes.parseEach([&](StringRef key) {
        return attributes.parseVerbatim(key, attrs);
      }))
    return failure();
  func::ReturnOp::create(builder, root.getLoc(), root);
  if (auto *gap = llvm::find(parameterAttrs, nullptr);
      gap != parameterAttrs.end())
    return cursor.emitError(name.begin())
           << "'" << name << "' has parameter " << parameterAttrs.size() - 1
           << ", but no parameter " << gap - parameterAttrs.begin();
  FunctionType type =
      builder.getFunctionType(body->getArgumentTypes(), root.getType());
  if (signature &&
      !(llvm::equal(signature.getInputs(), type.getInputs(), typesFit) &&
        typesFit(signature.getResult(0), root.getType())))
    return cursor.emitError(name.begin())
           << "'" << name << "' is declared as " << signature
           << ", but its parameters and root make it " << type;
  if (!attributes.declareComputation(name))
    return cursor.emitError(name.begin())
           << "the computation '" << name << "' is defined twice";

  function.setType(type);
  function.setAllArgAttrs(parameterAttrs);
  if (Attribute layout = getLayoutAttr(root))
    function.setResultAttr(0, kLayoutAttrName, layout);
  attrs.seal(builder.getContext());
  function->setDiscardableAttrs(attrs.structured);
  return function;
}
