"""JAX programs that hold every op whose attributes name dimensions, and a small ResNet.

An array's dimensions all differ in size, so that a wrong permutation is an invalid program. The
exception is `cubes`, where it is a valid program with other results.
"""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

PROGRAMS = {}


def takes(*shapes):
    """Registers a program. It gets whole numbers, whose sums are exact in any order."""

    def register(function):
        def rounded(*arrays):
            return function(*(jnp.round(8 * array) for array in arrays))

        PROGRAMS[function.__name__] = rounded, shapes
        return function

    return register


def index(x, size):
    return jnp.abs(x).astype(jnp.int32) % size


def ramp(*shape):
    return np.arange(np.prod(shape)).reshape(shape)


@takes((2, 3, 4, 5, 6), (7, 6, 2, 1, 4), (3, 2, 5, 4), (4, 2, 3))
def dots(a, b, c, d):
    return (
        lax.dot_general(a, b, (((2, 4), (4, 1)), ((0,), (2,)))),
        lax.dot_general(c, d, (((3,), (0,)), ((1, 0), (1, 2)))),
        lax.dot_general(d, c, (((), ()), ((2, 1), (0, 1)))),
        lax.dot_general(d, a, (((0, 2), (2, 1)), ((), ()))),
    )


@takes((2, 5, 7, 4), (3, 1, 2, 6), (4, 2, 3, 5, 6), (7, 2, 1, 3, 4))
def convolutions(x, kernel, volume, cube):
    def grouped(x, kernel):
        labels = ("NHWC", "HWIO", "NCHW")
        padding = ((1, 2), (0, 1))
        return lax.conv_general_dilated(x, kernel, (2, 1), padding, (1, 2), (2, 1), labels, 2)

    y, back = jax.vjp(grouped, x, kernel)
    return y, back(y), lax.conv(volume, cube, (1, 2, 1), "VALID")


@takes((2, 3, 1, 4, 5), (3, 4, 5, 2))
def reductions(x, y):
    def both(a, b):
        return a[0] + b[0], jnp.maximum(a[1], b[1])

    pair = lax.reduce((y, -y), (0.0, -np.inf), both, (2,))
    return x.sum((1, 3)), x.max(0), x.min((2, 4)), y.sum(), jnp.argmax(y, 1), pair


@takes((2, 5, 7, 3), (4, 1, 6))
def windows(x, y):
    window, strides, padding = (1, 2, 3, 1), (1, 1, 2, 1), ((0, 0), (1, 0), (1, 2), (0, 0))

    def pool(x):
        return lax.reduce_window(x, -np.inf, lax.max, window, strides, padding)

    # With ties, which select_and_scatter breaks by the order of its window's dimensions.
    pooled, back = jax.vjp(pool, (x > 0).astype(np.float32))
    dilated = lax.reduce_window(x, 0.0, lax.add, window, strides, padding, (1, 2, 1, 1), window)
    return pooled, back(pooled), dilated, lax.cummax(y, 2)


GATHER = lax.GatherDimensionNumbers((1, 3), (2,), (3, 2), (1,), (1,))
SCATTER = lax.ScatterDimensionNumbers((1, 3), (2,), (3, 2), (1,), (1,))


@takes((6, 3, 7, 8), (4, 3, 2), (5, 1, 4), (2, 3, 1))
def gathers(x, starts, table, rows):
    return (
        lax.gather(x, index(starts, 4), GATHER, (6, 1, 1, 5), mode="clip"),
        jnp.take(table, index(rows, 4), axis=2, mode="clip"),
        jax.vmap(lambda x, i: x[:, i], (1, 1), 2)(x, index(rows, 7)),
    )


@takes((6, 3, 7, 8), (4, 3, 2), (4, 6, 3, 5), (5, 1, 4), (2, 3))
def scatters(x, starts, updates, table, rows):
    rows = index(rows, 4)
    return (
        lax.scatter_add(x, index(starts, 4), updates, SCATTER, mode="clip"),
        table.at[:, :, rows].max(2 * table[:, :, rows[::-1]]),
    )


@takes((2, 5, 3, 4), (3, 1, 6))
def sorts(x, y):
    return lax.sort((x, lax.broadcasted_iota(jnp.int32, x.shape, 1)), 1), jnp.sort(y, 0)


@takes((4, 5, 1, 7), (2, 3, 1, 4), (3,))
def slices(x, update, starts):
    i, j, k = index(starts, 4)
    return (
        lax.pad(x, 9.0, ((1, 0, 0), (-1, 2, 1), (0, 1, 0), (2, -3, 2))),
        lax.slice(x, (1, 0, 0, 2), (4, 4, 1, 7), (1, 2, 1, 1)),
        lax.dynamic_slice(x, (i, j, 0, k), (3, 2, 1, 4)),
        lax.dynamic_update_slice(x, update, (k, i, 0, j)),
        lax.concatenate([x, x[:, :3], -x[:, :1]], 1),
        lax.rev(x, (0, 3)),
    )


@takes((2, 3, 4, 5), (3, 1, 5), (6, 1, 4, 1))
def shapes(x, y, z):
    return (
        (-x.reshape(6, 20)).reshape(3, 2, 4, 5),
        -x.reshape(2, 12, 1, 5),
        -x.reshape(4, 30),
        -z.reshape(1, 2, 3, 4),
        -x.transpose(2, 0, 3, 1).reshape(8, 5, 3),
        (-x.transpose(1, 2, 0, 3)).transpose(3, 0, 1, 2),
        x + lax.broadcast_in_dim(y, x.shape, (1, 2, 3)),
        lax.broadcast_in_dim(y, (3, 2, 4, 5, 1), (0, 2, 3)),
        lax.broadcast_in_dim(y[:, 0], (2, 3, 4, 5), (1, 3)),
    )


@takes((2, 3, 1, 5))
def elements(x):
    counts = ramp(*x.shape)
    chosen = jnp.where(counts % 3 == 0, x, counts.astype(np.float32))
    iotas = [lax.broadcasted_iota(jnp.float32, x.shape, axis) for axis in range(x.ndim)]
    as_bytes = lax.bitcast_convert_type(x.astype(jnp.int32), jnp.uint8)
    return (
        lax.clamp(-3.0, chosen, 20.0) + iotas[0] + 2 * iotas[1] + iotas[2] - iotas[3],
        x.astype(jnp.int8) + counts.astype(np.int8),
        jnp.imag(lax.complex(x, chosen) * (counts + 1j).astype(np.complex64)),
        lax.bitcast_convert_type(as_bytes + 1, jnp.int32),
        lax.optimization_barrier(x + 1) * chosen,
    )


@takes((2, 3, 4), (4, 1, 2), (5, 2, 3, 4), ())
def control_flow(x, y, steps, which):
    @jax.jit
    def shared(x):
        return x - y.transpose(2, 1, 0)

    def step(state, row):
        a, b = state
        return (shared(b) + row, a), a.sum(1)

    looped = lax.while_loop(lambda s: s[0].max() < 20, lambda s: (s[0] + 3, s[1] - s[0]), (x, -x))
    picked = lax.cond(which > 0, lambda: (shared(x), y), lambda: (x, -y))
    switched = lax.switch(index(which, 3), [jnp.negative, shared, lambda x: x[::-1]], looped[1])
    return lax.scan(step, (x, picked[0]), steps), picked[1], switched


@takes((2, 3, 4), (3, 3, 3))
def calls_without_operands(x, y):
    """Unlike a constant or an iota, such a call cannot be made again in another order."""

    def count(*shape):
        return lax.iota("float32", np.prod(shape)).reshape(shape)

    first, second = jax.jit(lambda: (count(2, 3, 4), -count(2, 3, 4)))()
    return x * first + second, y + jax.jit(lambda: count(3, 3, 3))()


@takes((3, 3, 3), (3, 3, 3, 3), (3, 3, 1))
def cubes(x, y, rows):
    return (
        lax.dot_general(y, x, (((1,), (2,)), ((3,), (0,)))),
        lax.dot_general(y, -y, (((0, 2), (3, 1)), ((1, 3), (2, 0)))),
        lax.conv(y, -y, (1, 1), ((1, 1), (2, 0))),
        y.sum(1) + lax.rev(x, (1,)) + ramp(3, 3, 3).astype(np.float32),
        y
        + lax.broadcast_in_dim(x, y.shape, (0, 1, 3))
        + lax.broadcasted_iota("float32", y.shape, 1),
        lax.pad(x, 0.0, ((1, -1, 0), (0, 0, 0), (-2, 2, 0))) + jnp.sort(x, 1),
        y.transpose(1, 3, 0, 2).reshape(9, 9).T.reshape(y.shape),
        jax.vmap(lambda y, i: y[:, i[:, 0]], (2, 1))(y, index(rows, 3)),
        jax.vmap(lambda y, i, u: y.at[:, i[:, 0]].add(u), (2, 1, 0))(y, index(rows, 3), -y),
    )


RESNET_KERNELS = [
    (3, 3, 3, 4),
    (3, 3, 4, 4),
    (3, 3, 4, 4),
    (3, 3, 4, 6),
    (3, 3, 6, 6),
    (1, 1, 4, 6),
]


def resnet(images, dense, stem, first, second, down, third, shortcut):
    def layer(x, kernel, stride=1):
        labels = ("NHWC", "HWIO", "NHWC")
        x = lax.conv_general_dilated(x, kernel, (stride, stride), "SAME", None, None, labels)
        return jax.nn.standardize(x, (0, 1, 2))

    x = jax.nn.relu(layer(images, stem))
    x = lax.reduce_window(x, -np.inf, lax.max, (1, 3, 3, 1), (1, 2, 2, 1), "SAME")
    x = jax.nn.relu(x + layer(jax.nn.relu(layer(x, first)), second))
    x = jax.nn.relu(layer(x, shortcut, 2) + layer(jax.nn.relu(layer(x, down, 2)), third))
    return x.mean((1, 2)) @ dense


def resnet_gradient(images, *weights):
    return jax.grad(lambda weights: jnp.mean(resnet(images, *weights) ** 2))(weights)


RESNETS = {
    function.__name__: (function, [(2, 10, 14, 3), (6, 5), *RESNET_KERNELS])
    for function in (resnet, resnet_gradient)
}


@functools.cache
def lower(name: str, dialect: str) -> str:
    function, shapes = (PROGRAMS | RESNETS)[name]
    arguments = [jax.ShapeDtypeStruct(shape, jnp.float32) for shape in shapes]
    return jax.jit(function).lower(*arguments).as_text(dialect=dialect)
