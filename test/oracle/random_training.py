"""Seeded random HLO that is shaped like a training step.

Each layer's way back reads values from its way forward, so that these live long and are worth
computing again. The gradients are not true ones. Sines keep every value finite.
"""

import dataclasses
import itertools
import random
from collections.abc import Callable

WIDTHS = [2, 4, 8, 16, 24]
SUM = "sum {\n  a = f32[] parameter(0)\n  b = f32[] parameter(1)\n  ROOT c = f32[] add(a, b)\n}"


@dataclasses.dataclass(frozen=True)
class Value:
    name: str
    shape: str

    @property
    def dims(self) -> list[int]:
        return [int(size) for size in self.shape[4:-1].split(",")]


# A layer's result, and the map from that result's gradient to its operand's.
Layer = tuple[Value, Callable[[Value], Value]]


def f32(*dims: int) -> str:
    return f"f32[{','.join(map(str, dims))}]"


class Computation:
    def __init__(
        self, rng: random.Random, module: list[str], ids: itertools.count, *, is_entry: bool = False
    ) -> None:
        self.rng, self.module, self.ids, self.is_entry = rng, module, ids, is_entry
        self.lines: list[str] = []
        self.parameters: list[Value] = []
        # The new value of each weight, by its parameter's number.
        self.updates: dict[int, Value] = {}

    def callee(self) -> "Computation":
        return Computation(self.rng, self.module, self.ids)

    def finish(self) -> str:
        """Adds the computation to the module, with its last op as the root."""
        name = f"body{next(self.ids)}"
        body = "\n  ".join([*self.lines[:-1], f"ROOT {self.lines[-1]}"])
        self.module.append(f"{'ENTRY ' * self.is_entry}{name} {{\n  {body}\n}}")
        return name

    def op(self, shape: str, opcode: str, *operands: Value | int, **attributes: object) -> Value:
        value = Value(f"v{next(self.ids)}", shape)
        names = ", ".join(x.name if isinstance(x, Value) else str(x) for x in operands)
        suffix = "".join(f", {key}={text}" for key, text in attributes.items())
        self.lines.append(f"{value.name} = {shape} {opcode}({names}){suffix}")
        return value

    def parameter(self, shape: str) -> Value:
        self.parameters.append(self.op(shape, "parameter", len(self.parameters)))
        return self.parameters[-1]

    def tuple_of(self, *values: Value) -> Value:
        return self.op(f"({', '.join(value.shape for value in values)})", "tuple", *values)

    def elements(self, whole: Value) -> list[Value]:
        shapes = enumerate(whole.shape[1:-1].split(", "))
        return [self.op(shape, "get-tuple-element", whole, index=i) for i, shape in shapes]

    def unary(self, x: Value) -> Value:
        return self.op(x.shape, self.rng.choice(["sine", "cosine", "tanh", "negate"]), x)

    def mix(self, x: Value, y: Value) -> Value:
        mixed = self.op(x.shape, self.rng.choice(["add", "subtract", "multiply"]), x, y)
        return self.op(x.shape, "sine", mixed)

    def dot(self, x: Value, y: Value, left: int, right: int) -> Value:
        shape = f32(x.dims[1 - left], y.dims[1 - right])
        dims = {"lhs_contracting_dims": {left}, "rhs_contracting_dims": {right}}
        return self.op(shape, "dot", x, y, **dims)

    def total(self, x: Value, axis: int) -> Value:
        shape = f32(*x.dims[:axis], *x.dims[axis + 1 :])
        zero = self.op(f32(), "constant", 0)
        return self.op(shape, "reduce", x, zero, dimensions={axis}, to_apply="sum")

    def elementwise(self, x: Value) -> Layer:
        y = self.unary(x)
        z = self.mix(x, y)
        return z, lambda g: self.mix(self.mix(g, z), y)

    def dense(self, x: Value) -> Layer:
        shape, number = f32(x.dims[1], self.rng.choice(WIDTHS)), len(self.parameters)
        if self.is_entry:
            weight = self.parameter(shape)
        else:
            weight = self.unary(self.op(shape, "iota", iota_dimension=self.rng.randrange(2)))
        y = self.dot(x, weight, 1, 0)

        def back(g: Value) -> Value:
            g = self.mix(g, y)
            if self.is_entry:
                self.updates[number] = self.mix(weight, self.dot(x, g, 0, 0))
            return self.dot(g, weight, 1, 1)

        return self.op(y.shape, "sine", y), back

    def normalize(self, x: Value) -> Layer:
        axis = self.rng.randrange(2)
        spread = self.op(x.shape, "broadcast", self.total(x, axis), dimensions={1 - axis})
        return self.mix(x, spread), lambda g: self.mix(self.mix(g, spread), x)

    def widen(self, x: Value) -> Layer:
        shape = f32(*x.dims, self.rng.randint(2, 4))
        wide = self.unary(self.op(shape, "broadcast", x, dimensions="{0,1}"))

        def back(g: Value) -> Value:
            return self.total(self.mix(self.op(shape, "broadcast", g, dimensions="{0,1}"), wide), 2)

        return self.total(wide, 2), back

    def fusion(self, x: Value) -> Layer:
        fused = self.callee()
        inner = fused.parameter(x.shape)
        first = fused.unary(inner)
        root = fused.tuple_of(first, fused.mix(first, inner))
        y, z = self.elements(self.op(root.shape, "fusion", x, kind="kLoop", calls=fused.finish()))
        return y, lambda g: self.mix(self.mix(g, z), y)

    def bitcast(self, x: Value) -> Layer:
        view = self.op(f32(*reversed(x.dims)), "bitcast", self.unary(x))

        def back(g: Value) -> Value:
            return self.op(x.shape, "bitcast", self.mix(self.op(view.shape, "bitcast", g), view))

        return self.op(x.shape, "bitcast", self.unary(view)), back

    def through_tuple(self, x: Value) -> Layer:
        pair = self.tuple_of(self.unary(x), self.mix(x, x))
        if self.rng.random() < 0.3:
            pair = self.op(pair.shape, "opt-barrier", pair)
        return self.mix(*self.elements(pair)), lambda g: self.mix(g, self.elements(pair)[1])

    def update_slice(self, x: Value) -> Layer:
        base = self.unary(x)
        row = self.op(f32(1, x.dims[1]), "broadcast", self.total(x, 0), dimensions={1})
        start = [self.op("s32[]", "constant", i) for i in (self.rng.randrange(x.dims[0]), 0)]
        y = self.op(x.shape, "dynamic-update-slice", base, row, *start)
        saved = self.rng.choice([base, y])
        return y, lambda g: self.mix(g, saved)

    def loop(self, x: Value) -> Layer:
        state = self.tuple_of(self.op("s32[]", "constant", 0), self.unary(x), x)
        test, body = self.callee(), self.callee()
        count = test.elements(test.parameter(state.shape))[0]
        test.op("pred[]", "compare", count, test.op("s32[]", "constant", 2), direction="LT")
        count, carried, fixed = body.elements(body.parameter(state.shape))
        carried = body.there_and_back(body.mix(carried, fixed), self.rng.randint(3, 7))
        count = body.op("s32[]", "add", count, body.op("s32[]", "constant", 1))
        body.tuple_of(count, carried, fixed)
        done = self.op(state.shape, "while", state, condition=test.finish(), body=body.finish())
        y = self.elements(done)[1]
        return y, lambda g: self.mix(g, y)

    def there_and_back(self, x: Value, depth: int, *, with_loop: bool = False) -> Value:
        kinds = [self.elementwise, self.dense, self.dense, self.normalize, self.widen]
        kinds += [self.fusion, self.bitcast, self.through_tuple, self.update_slice]
        layers = self.rng.choices(kinds, k=depth)
        if with_loop:
            layers[self.rng.randrange(depth)] = self.loop
        ways_back, earlier = [], {}
        for layer in layers:
            x, back = layer(x)
            ways_back.append(back)
            if x.shape in earlier and self.rng.random() < 0.3:
                x = self.mix(x, earlier[x.shape])
            earlier[x.shape] = x
        for back in reversed(ways_back):
            x = back(x)
        return x


def random_training_step(seed: int) -> str:
    rng, module = random.Random(seed), [SUM]
    entry = Computation(rng, module, itertools.count(), is_entry=True)
    batch = entry.parameter(f32(rng.choice([8, 16, 32]), rng.choice(WIDTHS)))
    gradient = entry.there_and_back(batch, rng.randint(4, 12), with_loop=seed % 2 == 1)
    results = {0: gradient, **entry.updates}
    entry.tuple_of(*results.values())
    entry.finish()
    donated = [
        f"{{{index}}}: ({number}, {{}}, may-alias)"
        for index, number in enumerate(results)
        if rng.random() < 0.6
    ]
    aliases = f", input_output_alias={{ {', '.join(donated)} }}" if donated else ""
    return "\n\n".join([f"HloModule step{aliases}", *module]) + "\n"
