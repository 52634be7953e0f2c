"""Seeded random broadcasts, expanded and then run by JAX and XLA, against NumPy."""

import dataclasses
import random

import numpy as np
import pytest
from jax._src.interpreters import mlir
from jax._src.lib import _jax

from jax_ref import parse_mlir, run_mlir

SEEDS = range(60)

OPS = {
    "add": (np.add, "f32"),
    "subtract": (np.subtract, "f32"),
    "multiply": (np.multiply, "f32"),
    "divide": (np.divide, "f32"),
    "remainder": (np.fmod, "f32"),
    "power": (np.power, "f32"),
    "maximum": (np.maximum, "f32"),
    "minimum": (np.minimum, "f32"),
    "atan2": (np.arctan2, "f32"),
    "next_after": (np.nextafter, "f32"),
    "complex": (lambda a, b: a + 1j * b, "f32"),
    "compare": (np.less, "f32"),
    "and": (np.bitwise_and, "i32"),
    "or": (np.bitwise_or, "i32"),
    "xor": (np.bitwise_xor, "i32"),
    "shift_left": (np.left_shift, "i32"),
    "shift_right_arithmetic": (np.right_shift, "i32"),
    "shift_right_logical": (np.right_shift, "i32"),
    "select": (np.where, "f32"),
}
RESULT_TYPES = {"complex": "complex<f32>", "compare": "i1"}
DTYPES = {"f32": np.float32, "i32": np.int32, "i1": np.bool_}


def tensor(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


@dataclasses.dataclass
class Operand:
    values: np.ndarray
    element: str
    dimensions: list[int]
    declared: list[int | str]

    def aligned(self, rank):
        return np.expand_dims(self.values, [d for d in range(rank) if d not in self.dimensions])


def random_operand(rng, full, dimensions, element, dynamic):
    shape = [1 if rng.random() < 0.3 else full[d] for d in dimensions]
    values = np.random.default_rng(rng.getrandbits(32)).uniform(1, 6, shape)
    values = np.asarray(values > 3 if element == "i1" else values, DTYPES[element])
    declared = ["?" if dynamic and rng.random() < 0.5 else size for size in shape]
    return Operand(values, element, dimensions, declared)


def declared_result(operands, rank):
    shape = []
    for dimension in range(rank):
        sizes = {
            o.declared[o.dimensions.index(dimension)] for o in operands if dimension in o.dimensions
        }
        shape.append(next(iter(sizes - {1, "?"}), "?" if "?" in sizes else 1))
    return shape


def random_chlo(seed, dynamic):
    """A module whose `main` has static shapes, its arguments, and NumPy's result."""
    rng = random.Random(seed)
    name = list(OPS)[seed % len(OPS)]
    function, element = OPS[name]
    full = [rng.choice([0, 1, 2, 3, 3, 4, 5]) for _ in range(rng.randint(1, 4))]
    rank = len(full)
    lower_rank = rng.randint(0, rank)
    explicit = name != "select" and rng.random() < 0.6
    lower = list(range(rank - lower_rank, rank))
    if explicit:
        lower = sorted(rng.sample(range(rank), lower_rank))
    alignments = rng.sample([list(range(rank)), lower], 2)
    operands = [random_operand(rng, full, each, element, dynamic) for each in alignments]
    if name == "select":
        operands.insert(0, random_operand(rng, full, lower, "i1", dynamic))
    expected = function(*(operand.aligned(rank) for operand in operands))

    attributes = []
    if explicit and lower:
        attributes.append(f"broadcast_dimensions = array<i64: {str(lower)[1:-1]}>")
    if name == "compare":
        attributes.append("comparison_direction = #chlo<comparison_direction LT>")
    result = tensor(declared_result(operands, rank), RESULT_TYPES.get(name, element))
    static = [tensor(o.values.shape, o.element) for o in operands]
    declared = [tensor(o.declared, o.element) for o in operands]
    indices = range(len(operands))
    lines = [
        f"func.func @main({', '.join(f'%a{i}: {static[i]}' for i in indices)}) -> {result} {{",
        *(f"%b{i} = stablehlo.convert %a{i} : ({static[i]}) -> {declared[i]}" for i in indices),
        f"%r = chlo.broadcast_{name} {', '.join(f'%b{i}' for i in indices)}"
        f" {{{', '.join(attributes)}}} : ({', '.join(declared)}) -> {result}",
        f"return %r : {result} }}",
    ]
    return "\n".join(lines), [operand.values for operand in operands], expected


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
def test_expanded_chlo_equals_numpy(seed, dynamic, driver, tmp_path):
    text, arguments, expected = random_chlo(seed, dynamic)
    program = tmp_path / "program.mlir"
    program.write_text(text)
    expanded = driver.to_mlir(program, "-xla-expand-implicit-broadcasts").read_text()
    assert "chlo.broadcast_" not in expanded

    module = parse_mlir(expanded)
    if "?" in expanded:
        module = mlir.refine_polymorphic_shapes(module)
    (actual,) = run_mlir(str(module), [arguments])
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_old_hlo_becomes_what_xla_verifies(seed, driver, xla, tmp_path):
    rng = random.Random(seed)
    full = [rng.randint(2, 4) for _ in range(rng.randint(1, 4))]
    shapes = [[], [rng.choice([1, size]) for size in full], [1, *full[1:]], full]
    arrays = [np.arange(np.prod(s, dtype=int), dtype=np.int32).reshape(s) - 2 for s in shapes]
    lines = [
        f"c{i} = s32{shape} constant({'' if i % 2 else f's32{shape} '}"
        f"{str(array.tolist()).replace('[', '{').replace(']', '}')})"
        for i, (shape, array) in enumerate(zip(shapes, arrays, strict=True))
    ]
    lines += [
        f"sum = s32{full} add(c1, c3)",
        f"less = pred{full} less-than(c2, sum)",
        f"bound = s32{full} clamp(c0, sum, c3)",
        f"ROOT r = s32{full} select(less, bound, sum)",
    ]
    program = tmp_path / "old.hlo"
    program.write_text("HloModule old\nENTRY main {\n" + "\n".join(lines) + "\n}\n")
    expanded = driver.to_hlo(program, "-xla-expand-implicit-broadcasts")
    xla.check("verify", expanded)

    proto = _jax.hlo_module_from_text(expanded.read_text()).as_serialized_hlo_module_proto()
    (actual,) = run_mlir(_jax.mlir.xla_computation_to_mlir_module(_jax.XlaComputation(proto)), [[]])
    low, first, second, whole = arrays
    total = first + whole
    expected = np.where(second < total, np.minimum(np.maximum(total, low), whole), total)
    np.testing.assert_array_equal(actual, expected)
