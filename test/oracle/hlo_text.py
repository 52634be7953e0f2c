"""Just enough of HLO text, as XLA prints it, to compare two modules."""

import dataclasses
import re

COMPUTATION = re.compile(r"(?:ENTRY )?%?([\w.\-]+) .*\{$")
INSTRUCTION = re.compile(r"\s+(?:ROOT )?%?([\w.\-]+) = (.*?) ([a-z][a-z\-]*)\(([^)]*)\)(.*)")
NAME = re.compile(r"%([\w.\-]+)")
ELIDED_CONSTANT = re.compile(r"([\w.\-]+) = .* constant\(\{\.\.\.\}\)")

ORDERED_OPCODE = re.compile(
    r"(all-gather|all-reduce|(ragged-)?all-to-all|collective-broadcast|collective-permute"
    r"|reduce-scatter|infeed|outfeed|send|recv|rng|rng-get-and-update-state)(-start|-done)?"
)


@dataclasses.dataclass(frozen=True)
class Instruction:
    name: str
    shape: str
    opcode: str
    operands: list[str]
    attributes: str


def computations(text: str) -> dict[str, list[Instruction]]:
    """Each computation's instructions in written order; callees come before their callers."""
    found: dict[str, list[Instruction]] = {}
    for line in text.splitlines():
        if header := COMPUTATION.match(line):
            body = found[header[1]] = []
        elif match := INSTRUCTION.match(line):
            name, shape, opcode, operands, attributes = match.groups()
            body.append(Instruction(name, shape, opcode, NAME.findall(operands), attributes))
    return found


def elided_constants(text: str) -> set[str]:
    lines = (line for line in text.splitlines() if "{...}" in line)
    return {match[1] for line in lines if (match := ELIDED_CONSTANT.search(line))}


def comparable_lines(text: str, elided: set[str]) -> list[str]:
    """The lines, with each computation's parameters sorted to its end.

    XLA reads an elided constant as arbitrary filler, so the values of `elided` are masked.
    """
    lines, parameters = [], []
    for line in text.splitlines():
        match = INSTRUCTION.match(line)
        if match and match[3] == "parameter":
            parameters.append(line)
            continue
        if match and match[1] in elided:
            line = re.sub(r" constant\(\{.*?\}\)", " constant({...})", line, count=1)
        if line.startswith("}"):
            lines += sorted(parameters)
            parameters = []
        lines.append(line)
    return lines


def effect_order(text: str) -> dict[str, list[str]]:
    """For each computation that has any: its effects, its collectives and their callers."""
    order: dict[str, list[str]] = {}
    for name, body in computations(text).items():
        ordered = [
            op.name
            for op in body
            if ORDERED_OPCODE.fullmatch(op.opcode)
            or "custom_call_has_side_effect=true" in op.attributes
            or any(callee in order for callee in NAME.findall(op.attributes))
        ]
        if ordered:
            order[name] = ordered
    return order


def fixed_layouts(text: str) -> list[str]:
    """Each fusion and bitcast, with the layouts of its result, operands and fused body."""
    module = computations(text)
    lines = []
    for body in module.values():
        shapes = {op.name: op.shape for op in body}
        for op in body:
            if op.opcode not in ("fusion", "bitcast"):
                continue
            operands = ", ".join(shapes[operand] for operand in op.operands)
            lines.append(f"{op.name} = {op.shape} {op.opcode}({operands})")
            if callee := re.search(r"calls=%([\w.\-]+)", op.attributes):
                lines += (f"{op.name}: {inner.opcode} {inner.shape}" for inner in module[callee[1]])
    return sorted(lines)
