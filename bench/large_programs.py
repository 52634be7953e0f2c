"""HLO programs of any size, in the shapes that make passes quadratic.

Each has shardings, implicit broadcasts, transposes and dots, so that every pass has work.
"""

from collections.abc import Callable, Iterator

ARRAY = "f32[16,16]"
DOT = "lhs_contracting_dims={1}, rhs_contracting_dims={0}"
HEAD = [f"x = {ARRAY} parameter(0)", "one = f32[] constant(1)"]
OPS_ON_A_DEVICE = 50


def step(name: str, operand: str, index: int) -> str:
    """One op, of five kinds in turn."""
    call = [
        f"tanh({operand})",
        f"transpose({operand}), dimensions={{1,0}}",
        f"add({operand}, one)",
        f"dot({operand}, x), {DOT}",
        f"multiply({operand}, {operand})",
    ][index % 5]
    return f"{name} = {ARRAY} {call}, sharding={{maximal device={index // OPS_ON_A_DEVICE % 4}}}"


def root_tuple(names: list[str]) -> str:
    return f"ROOT all = ({', '.join([ARRAY] * len(names))}) tuple({', '.join(names)})"


def chain(size: int) -> Iterator[str]:
    yield from ["ENTRY main {", *HEAD]
    for i in range(size):
        yield step(f"v{i}", f"v{i - 1}" if i else "x", i)
    yield "}"


def fan(size: int) -> Iterator[str]:
    """One value that all ops read, and one tuple of all their results."""
    yield from ["ENTRY main {", *HEAD]
    for i in range(size):
        yield step(f"v{i}", "x", i)
    yield from [root_tuple([f"v{i}" for i in range(size)]), "}"]


def diamonds(size: int) -> Iterator[str]:
    yield from ["ENTRY main {", *HEAD]
    for i in range(size // 3):
        top = f"v{i - 1}" if i else "x"
        yield from [step(f"l{i}", top, i), step(f"r{i}", top, i + 1)]
        yield f"v{i} = {ARRAY} subtract(l{i}, r{i})"
    yield "}"


def training(size: int) -> Iterator[str]:
    """Dense layers, whose activations the backward pass reads in reverse."""
    layers = size // 12
    yield from ["ENTRY main {", *HEAD, f"h0 = {ARRAY} tanh(x)"]
    for i in range(layers):
        device = f"sharding={{maximal device={i // OPS_ON_A_DEVICE % 4}}}"
        yield f"w{i} = {ARRAY} parameter({i + 1}), {device}"
        yield f"z{i} = {ARRAY} dot(h{i}, w{i}), {DOT}, {device}"
        yield f"b{i} = {ARRAY} add(z{i}, one)"
        yield f"h{i + 1} = {ARRAY} tanh(b{i})"
        yield f"q{i} = {ARRAY} multiply(h{i + 1}, h{i + 1})"
        yield f"slope{i} = {ARRAY} subtract(one, q{i})"
    yield f"g{layers} = {ARRAY} negate(h{layers})"
    for i in reversed(range(layers)):
        yield f"d{i} = {ARRAY} multiply(g{i + 1}, slope{i})"
        yield f"ht{i} = {ARRAY} transpose(h{i}), dimensions={{1,0}}"
        yield f"dw{i} = {ARRAY} dot(ht{i}, d{i}), {DOT}"
        yield f"wt{i} = {ARRAY} transpose(w{i}), dimensions={{1,0}}"
        yield f"g{i} = {ARRAY} dot(d{i}, wt{i}), {DOT}"
        yield f"new{i} = {ARRAY} subtract(w{i}, dw{i})"
    yield from [root_tuple([f"new{i}" for i in range(layers)]), "}"]


def small_functions(count: int, length: int) -> Iterator[str]:
    for function in range(count):
        yield from [f"f{function} {{", *HEAD]
        for i in range(length):
            yield step(f"v{i}", f"v{i - 1}" if i else "x", function + i)
        yield "}"


def functions(size: int) -> Iterator[str]:
    """Functions of nine ops, which the entry calls one after another."""
    yield from small_functions(size // 10, 7)
    yield from ["ENTRY main {", *HEAD]
    for i in range(size // 10):
        yield f"v{i} = {ARRAY} call({f'v{i - 1}' if i else 'x'}), to_apply=f{i}"
    yield "}"


SHAPES: dict[str, Callable[[int], Iterator[str]]] = {
    shape.__name__: shape for shape in (chain, fan, diamonds, training, functions)
}
