"""Each form of a sharding, and the API on it, against JAX on seeded random meshes."""

import json
import math
import os
import random
import re
import subprocess

import jax
import numpy as np
import pytest
from jax._src.lib import _jax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from jax_ref import NUM_DEVICES

SEEDS = range(40)


def list_tiles(text):
    """What the API says of each argument, and then of each result."""
    result = subprocess.run(
        [os.environ["LIST_TILES"]], input=text, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def random_factors(rng, product, count):
    factors = [1] * count
    for prime in (2, 3):
        while product % prime == 0:
            factors[rng.randrange(count)] *= prime
            product //= prime
    return factors


def random_named_sharding(rng):
    """A sharding, and a shape that it divides."""
    sizes = random_factors(rng, NUM_DEVICES, rng.randint(1, 4))
    names = [f"axis{i}" for i in range(len(sizes))]
    mesh = Mesh(np.array(jax.devices()).reshape(sizes), names)
    dimensions = [[] for _ in range(rng.randint(1, 3))]
    for name in rng.sample(names, rng.randint(0, len(names))):
        rng.choice(dimensions).append(name)
    shape = [math.prod(mesh.shape[a] for a in axes) * rng.randint(1, 3) for axes in dimensions]
    return NamedSharding(mesh, PartitionSpec(*(tuple(axes) or None for axes in dimensions))), shape


def lower(function, sharding, shape, *, shardy):
    jax.config.update("jax_use_shardy_partitioner", shardy)
    try:
        jitted = jax.jit(function, in_shardings=sharding, out_shardings=sharding)
        return jitted.lower(jax.ShapeDtypeStruct(shape, np.float32)).as_text()
    finally:
        jax.config.update("jax_use_shardy_partitioner", True)


def module_with(attribute, shape, prelude=""):
    tensor = f"tensor<{''.join(f'{size}x' for size in shape)}f32>"
    return (
        f"module attributes {{mhlo.num_partitions = {NUM_DEVICES} : i32}} {{ {prelude}\n"
        f"func.func @main(%x: {tensor} {{{attribute}}}) {{ return }} }}"
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shardy", [True, False], ids=["shardy", "gspmd"])
def test_tiles_are_those_of_named_sharding(seed, shardy):
    sharding, shape = random_named_sharding(random.Random(seed))
    argument, result = list_tiles(lower(jax.numpy.sin, sharding, shape, shardy=shardy))
    assert argument == result
    assert tuple(argument["shard_shape"]) == sharding.shard_shape(tuple(shape))

    parts = {
        device.id: [part.indices(size)[:2] for part, size in zip(index, shape, strict=True)]
        for device, index in sharding.devices_indices_map(tuple(shape)).items()
    }
    for device, tile in enumerate(argument["tiles"]):
        spans = [(o, o + s) for o, s in zip(tile["offsets"], tile["sizes"], strict=True)]
        assert spans == parts[device]
        assert tile["holders"] == [d for d in sorted(parts) if parts[d] == spans]


@pytest.mark.parametrize("seed", SEEDS)
def test_tiles_are_those_of_hlo_sharding(seed):
    """Shuffled ids and iotas, with shapes that the cuts do not divide."""
    rng = random.Random(seed)
    grid = random_factors(rng, NUM_DEVICES, rng.randint(2, 4))
    if seed % 2:
        ids = ",".join(map(str, rng.sample(range(NUM_DEVICES), NUM_DEVICES)))
    else:
        order = ",".join(map(str, rng.sample(range(3), 3)))
        ids = f"<={random_factors(rng, NUM_DEVICES, 3)}T({order})"
    replicates = rng.random() < 0.5 and grid[-1] < NUM_DEVICES
    text = f"{{devices={grid}{ids}{' last_tile_dim_replicate' if replicates else ''}}}"
    shape = [rng.randint(1, 9) for _ in grid[: len(grid) - replicates]]
    (ours,) = list_tiles(module_with(f'mhlo.sharding = "{text}"', shape))

    theirs = _jax.HloSharding.from_string(text)
    whole = _jax.Shape.array_shape(np.dtype("float32"), shape)
    assert tuple(ours["shard_shape"]) == theirs.tile(whole).dimensions()
    devices = np.reshape(theirs.tile_assignment_devices(), theirs.tile_assignment_dimensions())
    for device, tile in enumerate(ours["tiles"]):
        holders = sorted(np.ravel(devices[tuple(tile["index"])]))
        assert device in holders
        assert tile["holders"] == holders
    covered = {tuple(tile["index"]): math.prod(tile["sizes"]) for tile in ours["tiles"]}
    assert sum(covered.values()) == math.prod(shape)


@pytest.mark.parametrize("seed", SEEDS)
def test_mesh_with_device_ids_and_sub_axes_equals_the_split_mesh(seed):
    """`"x":(a)b` of one axis is the middle one of the axes a, b and c."""
    rng = random.Random(seed)
    a, b, c = random_factors(rng, NUM_DEVICES // 2, 3)
    b *= 2
    ids = rng.sample(range(NUM_DEVICES), NUM_DEVICES)
    mesh = f'sdy.mesh @m = <["x"={NUM_DEVICES}], device_ids={ids}>'
    (ours,) = list_tiles(
        module_with(f'sdy.sharding = #sdy.sharding<@m, [{{"x":({a}){b}}}]>', [b], mesh)
    )

    devices = np.array([jax.devices()[i] for i in ids]).reshape(a, b, c)
    theirs = NamedSharding(Mesh(devices, ("a", "b", "c")), PartitionSpec("b"))
    for device, (part,) in theirs.devices_indices_map((b,)).items():
        assert ours["tiles"][device.id]["offsets"] == [part.start]


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_both_lowerings_get_the_same_domains(seed, driver, tmp_path):
    rng = random.Random(seed)
    outer, shape = random_named_sharding(rng)
    inner = NamedSharding(outer.mesh, PartitionSpec(outer.mesh.axis_names[::-1]))
    shape[0] *= NUM_DEVICES

    def domains(*, shardy):
        def function(x):
            return x + jax.lax.with_sharding_constraint(jax.numpy.sin(x), inner)

        program = tmp_path / "program.mlir"
        program.write_text(lower(function, outer, shape, shardy=shardy))
        isolated = driver.to_mlir(program, "-xla-domain-isolate").read_text()
        return re.findall(r"mhlo_ext\.domain .*", isolated)

    with_shardy = domains(shardy=True)
    assert len(with_shardy) == 3
    assert with_shardy == domains(shardy=False)
