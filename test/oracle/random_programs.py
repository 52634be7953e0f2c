"""Seeded HLO with loops, branches, calls, tuples, shardings and layouts."""

import itertools
import math
import random
from dataclasses import dataclass

SHAPES = [(2, 6, 4), (4, 6, 2), (12, 4), (4, 12), (4, 1, 12), (4, 4), (4,)]
MAX_DEPTH = 2


def listed(numbers) -> str:
    return "{" + ",".join(map(str, numbers)) + "}"


@dataclass(frozen=True)
class Array:
    name: str
    shape: tuple[int, ...]


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.computations: list[str] = []

    def name(self, stem: str) -> str:
        return f"{stem}.{next(self.numbers)}"

    def spell(self, shape, *, with_layout=False) -> str:
        layout = listed(self.random.sample(range(len(shape)), len(shape))) if with_layout else ""
        return f"f32[{','.join(map(str, shape))}]{layout}"

    def add(self, stem: str, lines: list[str]) -> str:
        name = self.name(stem)
        self.computations.append(f"{name} {{\n" + "\n".join(lines) + "\n}")
        return name


class Body:
    """Values stay small whole numbers, so that no order of a sum changes them."""

    def __init__(self, program: Program, depth: int) -> None:
        self.program, self.random, self.depth = program, program.random, depth
        self.lines: list[str] = []
        self.arrays: list[Array] = []

    def emit(self, type_: str, text: str) -> str:
        name = self.program.name("v")
        self.lines.append(f"  {name} = {type_} {text}")
        return name

    def array(self, shape, text: str) -> Array:
        # XLA wants a conditional sharded like the roots of its branches, which negate.
        if self.random.random() < 0.2 and not text.startswith(("conditional", "negate")):
            text += self.random.choice(
                [", sharding={replicated}", ", sharding={maximal device=1}"]
                + [f", sharding={{devices=[2{',1' * (len(shape) - 1)}]0,1}}"] * bool(shape)
            )
        self.arrays.append(Array(self.emit(self.program.spell(shape), text), tuple(shape)))
        return self.arrays[-1]

    def like(self, shape) -> Array:
        return self.random.choice([a for a in self.arrays if a.shape == shape])

    def scalar(self, value: int) -> str:
        return self.emit("f32[]", f"constant({value})")

    def grow(self, count: int) -> None:
        steps = [self.elementwise] * 3 + [self.transpose, self.reshape, self.reduce, self.update]
        if self.depth < MAX_DEPTH:
            steps += [self.loop, self.branch, self.call]
        for _ in range(count):
            self.random.choice(steps)(self.random.choice(self.arrays[-6:]))

    def elementwise(self, x: Array) -> None:
        op = self.random.choice(["add", "subtract", "maximum"])
        self.array(x.shape, f"{op}({x.name}, {self.like(x.shape).name})")

    def transpose(self, x: Array) -> None:
        order = self.random.sample(range(len(x.shape)), len(x.shape))
        self.array([x.shape[i] for i in order], f"transpose({x.name}), dimensions={listed(order)}")

    def reshape(self, x: Array) -> None:
        alike = [s for s in SHAPES if math.prod(s) == math.prod(x.shape)]
        self.array(self.random.choice([*alike, x.shape]), f"reshape({x.name})")

    def reduce(self, x: Array) -> None:
        axis = self.random.randrange(len(x.shape))
        kept = [i for i in range(len(x.shape)) if i != axis]
        reducer = ["a = f32[] parameter(0)", "b = f32[] parameter(1)", "c = f32[] maximum(a, b)"]
        largest = self.emit(
            self.program.spell([x.shape[i] for i in kept]),
            f"reduce({x.name}, {self.scalar(-9)}), dimensions={{{axis}}},"
            f" to_apply={self.program.add('largest', reducer)}",
        )
        self.array(x.shape, f"broadcast({largest}), dimensions={listed(kept)}")

    def update(self, x: Array) -> None:
        part = [(size + 1) // 2 for size in x.shape]
        ranges = listed(f"[0:{size}]" for size in part)
        cut = self.emit(self.program.spell(part), f"slice({x.name}), slice={ranges}")
        starts = ", ".join([self.emit("s32[]", "constant(1)")] * len(part))
        self.array(x.shape, f"dynamic-update-slice({self.like(x.shape).name}, {cut}, {starts})")

    def callee(self, shape) -> str:
        inner = Body(self.program, self.depth + 1)
        inner.array(shape, "parameter(0)")
        inner.grow(3)
        inner.array(shape, f"negate({inner.like(shape).name})")
        return self.program.add("callee", inner.lines)

    def call(self, x: Array) -> None:
        self.array(x.shape, f"call({x.name}), to_apply={self.callee(x.shape)}")

    def branch(self, x: Array) -> None:
        index = self.emit("s32[]", f"constant({self.random.randrange(2)})")
        branches = listed(self.callee(x.shape) for _ in range(2))
        operands = f"{index}, {x.name}, {self.like(x.shape).name}"
        self.array(x.shape, f"conditional({operands}), branch_computations={branches}")

    def loop(self, x: Array) -> None:
        other = self.random.choice(self.arrays)
        state = f"(s32[], {self.program.spell(x.shape)}, {self.program.spell(other.shape)})"
        counter = [f"s = {state} parameter(0)", "i = s32[] get-tuple-element(s), index=0"]
        test = ["n = s32[] constant(2)", "more = pred[] compare(i, n), direction=LT"]
        inner = Body(self.program, self.depth + 1)
        inner.lines += [*counter, "one = s32[] constant(1)", "j = s32[] add(i, one)"]
        inner.array(x.shape, "get-tuple-element(s), index=1")
        kept = inner.array(other.shape, "get-tuple-element(s), index=2")
        inner.grow(4)
        inner.emit(state, f"tuple(j, {inner.like(x.shape).name}, {kept.name})")
        start = self.emit("s32[]", "constant(0)")
        first = self.emit(state, f"tuple({start}, {x.name}, {other.name})")
        last = self.emit(
            state,
            f"while({first}), condition={self.program.add('condition', counter + test)},"
            f" body={self.program.add('body', inner.lines)}",
        )
        self.array(x.shape, f"get-tuple-element({last}), index=1")


def random_program(seed: int) -> str:
    program = Program(seed)
    body = Body(program, depth=0)
    for number, shape in enumerate(program.random.choices(SHAPES, k=3)):
        parameter = body.emit(program.spell(shape, with_layout=True), f"parameter({number})")
        body.array(shape, f"ceil({parameter})")
    body.grow(14)
    results = body.arrays[-3:]
    types = ", ".join(program.spell(a.shape, with_layout=True) for a in results)
    body.emit(f"({types})", f"tuple({', '.join(a.name for a in results)})")
    entry = "ENTRY main {\n" + "\n".join(body.lines) + "\n}"
    return "\n\n".join(["HloModule random, num_partitions=2", *program.computations, entry]) + "\n"
