"""-xla-layout-materialize rewrites shapes and dimension numbers, and changes no result."""

import os
import random
import re

import pytest
from jaxlib.mlir import ir

from jax_ref import all_operations, assert_same_results, hlo_to_mlir, parse_mlir
from layout_programs import PROGRAMS, RESNETS, lower
from programs import for_each, is_sharded, is_small, select
from random_layouts import pin_hlo, pin_mlir, random_target

ASSIGN, MATERIALIZE = "-xla-layout-assign", "-xla-layout-materialize"
SEEDS = range(int(os.environ.get("MHLO_EXT_LAYOUT_SEEDS", "3")))
# The input, kernel and output of a convolution, without the numbers of the spatial dimensions.
CONVOLUTION_ORDERS = {"nchw": ("bf#", "oi#", "bf#"), "nhwc": ("b#f", "o#i", "b#f")}
# xla-ref's evaluator has no barrier, and its batched gathers depend on the order of dimensions.
BEYOND_THE_EVALUATOR = re.compile("opt-barrier|operand_batching_dims")


def signature(module):
    main = ir.SymbolTable(module.operation)["main"]
    lists = (main.attributes[n] for n in ("arg_attrs", "res_attrs") if n in main.attributes)
    # A list of empty dictionaries says the same as no list.
    return str(main.type), [str(entries) for entries in lists if any(map(len, entries))]


def checked_text(output, program):
    """The output, once JAX verifies it and finds the signature of `program`."""
    text = output.read_text()
    assert not re.search(r"mhlo_ext[._]", text)
    assert signature(parse_mlir(text)) == signature(parse_mlir(program.read_text()))
    return text


def assert_convolutions_follow(target, text):
    module = parse_mlir(text)
    for op in all_operations(module):
        if op.name in ("stablehlo.convolution", "stablehlo.dynamic_conv"):
            labels = re.findall(r"\[(.*?)\]", str(op.attributes["dimension_numbers"]))
            spatial = "".join(map(str, range(labels[0].count(",") - 1)))
            expected = [order.replace("#", spatial) for order in CONVOLUTION_ORDERS[target]]
            assert [array.replace(", ", "") for array in labels] == expected


def optimized_for(target, program, driver):
    text = checked_text(driver.to_mlir(program, f"-xla-optimize=target={target}"), program)
    if target in CONVOLUTION_ORDERS:
        assert_convolutions_follow(target, text)
    return text


def for_every_target(program, driver):
    return [
        checked_text(driver.to_mlir(program, "-xla-optimize"), program),
        checked_text(driver.to_mlir(program, ASSIGN, MATERIALIZE), program),
        *(optimized_for(target, program, driver) for target in ("cpu", "nchw", "nhwc")),
    ]


def random_demands(program, seed, scratch):
    """A pinned copy of the program, and the options under which to assign its layouts."""
    rng = random.Random(f"{program.name} {seed}")
    # Many pins permute every op, and few leave the layouts room to spread. A target gets none,
    # since it is an error for a pin to contradict it.
    share, has_target = [(0.9, False), (0.3, False), (0, True)][seed % 3]
    pin = pin_hlo if program.suffix == ".hlo" else pin_mlir
    pinned = scratch / f"pinned{seed}{program.suffix}"
    pinned.write_text(pin(program.read_text(), rng, share))
    options = f"algorithm={rng.choice(['search', 'propagate'])}"
    if program.suffix == ".mlir" and rng.random() < 0.5:
        options += " materializable"
    if has_target:
        target = scratch / f"target{seed}.json"
        target.write_text(random_target(rng))
        options += f" target={target}"
    return pinned, options


def write_program(name, dialect, scratch):
    program = scratch / f"{name}.{'hlo' if dialect == 'hlo' else 'mlir'}"
    program.write_text(lower(name, dialect))
    return program


def materialized_at_random(program, driver):
    outputs = []
    for seed in SEEDS:
        pinned, options = random_demands(program, seed, driver.scratch)
        convert = driver.to_hlo if program.suffix == ".hlo" else driver.to_mlir
        outputs.append(convert(pinned, f"{ASSIGN}={options}", MATERIALIZE))
    return outputs


@for_each([p for p in select(".mlir") if is_small(p) and not is_sharded(p)])
def test_small_programs_give_the_same_results(program, driver):
    assert_same_results(for_every_target(program, driver), program.read_text())


@pytest.mark.parametrize("name", RESNETS)
def test_resnet_gives_the_same_results(name, driver, tmp_path):
    program = write_program(name, "stablehlo", tmp_path)
    texts = for_every_target(program, driver)
    assert all("stablehlo.convolution" in text for text in texts)
    # Normalization magnifies what another order of summing changes.
    assert_same_results(texts, program.read_text(), atol=1e-4)


@pytest.mark.parametrize("target", CONVOLUTION_ORDERS)
@for_each([p for p in select(".mlir") if not is_small(p) or is_sharded(p)])
def test_models_verify_in_jax(program, target, driver):
    optimized_for(target, program, driver)


@pytest.mark.parametrize("name", PROGRAMS)
def test_random_layouts_keep_the_results_of_stablehlo(name, driver, tmp_path):
    program = write_program(name, "stablehlo", tmp_path)
    texts = [checked_text(output, program) for output in materialized_at_random(program, driver)]
    assert texts[0] != driver.to_mlir(program, ASSIGN, MATERIALIZE).read_text(), "no pin was read"
    assert_same_results(texts, program.read_text(), atol=0)


@pytest.mark.parametrize("name", PROGRAMS)
def test_random_layouts_keep_the_results_of_hlo(name, driver, xla, tmp_path):
    program = write_program(name, "hlo", tmp_path)
    outputs = materialized_at_random(program, driver)
    for output in outputs:
        xla.check("verify", output, "--layouts")
    if BEYOND_THE_EVALUATOR.search(program.read_text()):
        assert_same_results([hlo_to_mlir(o) for o in outputs], hlo_to_mlir(program), atol=0)
    else:
        hashes = {xla.check("run", output)["result_hash"] for output in outputs}
        assert hashes == {xla.check("run", program)["result_hash"]}
