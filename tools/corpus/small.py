"""Tiny runnable programs: no library calls, no randomness. Usage: small.py OUT [NAME...]

Each unsharded one is also compiled and run once, to check that its results are finite.
"""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array, lax
from jax.stages import Lowered
from numpy.typing import NDArray

from common import PyTree, Registry, cross_entropy, f32, i32, main, write

SMALL = Registry()


def sample(spec: jax.ShapeDtypeStruct) -> NDArray[Any]:
    """Deterministic values: floats in [-1, 1], integers in [0, 4)."""
    ramp = np.arange(spec.size).reshape(spec.shape)
    values = np.sin(ramp + 1.0) if np.issubdtype(spec.dtype, np.floating) else ramp * 3 % 4
    return np.asarray(values, spec.dtype)


def lower(function: Callable[..., PyTree], *args: PyTree) -> Lowered:
    lowered = jax.jit(function).lower(*args)
    if "custom_call" in lowered.as_text():
        raise ValueError("the program calls a library, which XLA's evaluator cannot run")
    results = lowered.compile()(*jax.tree.map(sample, args))
    if not all(np.isfinite(x).all() for x in jax.tree.leaves(results)):
        raise ValueError("the program's results are not finite")
    return lowered


def init(module: nn.Module, *args: Any) -> PyTree:
    return jax.eval_shape(module.init, jax.random.key(0), *args)


@SMALL.add("mlp_train")
def _() -> Lowered:
    net = nn.Sequential([nn.Dense(16), nn.relu, nn.Dense(8), nn.tanh, nn.Dense(4)])
    params, tx = init(net, f32(6, 10)), optax.sgd(0.1, 0.9)

    def mlp_train(params: PyTree, state: PyTree, x: Array, y: Array) -> PyTree:
        loss, grads = jax.value_and_grad(lambda p: cross_entropy(net.apply(p, x), y))(params)
        updates, state = tx.update(grads, state)
        return optax.apply_updates(params, updates), state, loss

    return lower(mlp_train, params, jax.eval_shape(tx.init, params), f32(6, 10), i32(6))


@SMALL.add("conv_transposes")
def _() -> Lowered:
    def conv_transposes(
        x: Array, hwio: Array, oihw: Array, depthwise: Array, dense: Array
    ) -> Array:
        conv, nhwc = lax.conv_general_dilated, ("NHWC", "HWIO", "NHWC")
        x = nn.relu(conv(x.transpose(0, 2, 3, 1), hwio, (1, 1), "SAME", dimension_numbers=nhwc))
        x = nn.relu(conv(x.transpose(0, 3, 1, 2), oihw, (2, 2), "SAME"))
        x = conv(
            x.transpose(0, 2, 3, 1),
            depthwise,
            (1, 1),
            "VALID",
            dimension_numbers=nhwc,
            feature_group_count=6,
        )
        return x.transpose(0, 3, 1, 2).reshape(2, -1) @ dense

    return lower(
        conv_transposes,
        f32(2, 3, 8, 10),
        f32(3, 3, 3, 4),
        f32(6, 4, 3, 3),
        f32(2, 2, 1, 6),
        f32(72, 5),
    )


@SMALL.add("attention")
def _() -> Lowered:
    net, x = nn.MultiHeadDotProductAttention(2), f32(3, 5, 8)

    def attention(params: PyTree, x: Array) -> PyTree:
        return net.apply(params, x, mask=nn.make_causal_mask(x[..., 0]))

    return lower(attention, init(net, x), x)


@SMALL.add("while_dus")
def _() -> Lowered:
    def while_dus(x: Array, weight: Array, cache: Array) -> PyTree:
        def body(carry: PyTree) -> PyTree:
            i, x, cache = carry
            cache = lax.dynamic_update_slice(cache, jnp.tanh(x @ weight)[:, None], (0, i, 0))
            scores = nn.softmax(jnp.einsum("bd,btd->bt", x, cache))
            return i + 1, jnp.einsum("bt,btd->bd", scores, cache), cache

        return lax.while_loop(lambda carry: carry[0] < 6, body, (0, x, cache))

    return lower(while_dus, f32(2, 4), f32(4, 4), f32(2, 6, 4))


@SMALL.add("scan_rnn")
def _() -> Lowered:
    def scan_rnn(weights: PyTree, h: Array, xs: Array) -> Array:
        def cell(h: Array, x: Array) -> tuple[Array, Array]:
            h = jnp.tanh(h @ weights[0] + x @ weights[1])
            return h, h

        return jnp.mean(lax.scan(cell, h, xs)[1] ** 2)

    return lower(jax.value_and_grad(scan_rnn), (f32(4, 4), f32(3, 4)), f32(2, 4), f32(5, 2, 3))


@SMALL.add("cond_switch")
def _() -> Lowered:
    def cond_switch(index: Array, x: Array, w: Array) -> PyTree:
        y = lax.cond(x.sum() > 0, lambda: x @ w, lambda: jnp.cos(x) @ w.T)
        return lax.switch(index, [jnp.tanh, lambda a: a.T.reshape(a.shape), lambda a: a * x], y)

    return lower(cond_switch, i32(), f32(3, 4), f32(4, 4))


@SMALL.add("sort_gather_scatter")
def _() -> Lowered:
    def sort_gather_scatter(table: Array, ids: Array, scores: Array) -> tuple[Array, Array, Array]:
        order = jnp.argsort(scores, axis=1)
        rows = table[ids] * jnp.take_along_axis(scores, order, 1)[:, :3]
        return order, jax.ops.segment_sum(rows, ids, 4), table.at[ids].max(rows)

    return lower(sort_gather_scatter, f32(7, 3), i32(6), f32(6, 5))


@SMALL.add("reduce_window")
def _() -> Lowered:
    def reduce_window(x: Array) -> Array:
        x = nn.avg_pool(nn.max_pool(x, (3, 3), (2, 2), "SAME"), (2, 2))
        return jnp.sum(jnp.cumsum(x, 2) ** 2)

    return lower(jax.value_and_grad(reduce_window), f32(2, 8, 10, 3))


@SMALL.add("sharded_mlp_sdy")
@SMALL.add("sharded_mlp_gspmd", shardy=False)
def sharded_mlp() -> Lowered:
    mesh = jax.sharding.Mesh(np.array(jax.devices()).reshape(2, 4), ("data", "model"))

    def on(*axes: str | None) -> jax.sharding.NamedSharding:
        return jax.sharding.NamedSharding(mesh, jax.sharding.PartitionSpec(*axes))

    def mlp(x: Array, up: Array, down: Array) -> PyTree:
        hidden = lax.with_sharding_constraint(jnp.tanh(x @ up), on("data", "model"))
        return x + lax.with_sharding_constraint(hidden @ down, on("data", None))

    step = jax.jit(
        mlp, in_shardings=(on("data"), on(None, "model"), on("model")), out_shardings=on("data")
    )
    return step.lower(f32(4, 6), f32(6, 8), f32(8, 6))


def write_other_forms(out: Path, name: str) -> None:
    lowered = SMALL[name].build()
    assert isinstance(lowered, Lowered)
    module: Any = lowered.compiler_ir()
    write(out / f"{name}.generic.mlir", module.operation.get_asm(print_generic_op_form=True))
    # Parsing the text again leaves the bytecode without Python source locations.
    bytecode = io.BytesIO()
    type(module).parse(str(module), module.context).operation.write_bytecode(bytecode)
    (out / f"{name}.mlirbc").write_bytes(bytecode.getvalue())


if __name__ == "__main__":
    write_other_forms(main(SMALL), "mlp_train")
