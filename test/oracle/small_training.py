"""Small JAX gradients whose activations outweigh their weights.

The corpus's small programs peak at one op, so next to nothing in them is worth repeating.
"""

import jax
import jax.numpy as jnp
from jax import lax


def mlp(weights, x):
    for weight in weights:
        x = jax.nn.gelu(x @ weight)
    return x


def attention(weights, x):
    for weight in weights:
        h = jax.nn.standardize(x)
        # Scaled, since a sharp softmax would magnify differences in rounding.
        x = x + jax.nn.softmax(h @ weight @ h.T / 8) @ h
    return x


def convolutions(weights, x):
    x = x.reshape(1, -1, 4, 8)
    for weight in weights:
        kernel = weight.reshape(2, 2, 4, 4).repeat(2, 2).repeat(2, 3)
        y = lax.conv_general_dilated(
            x, kernel, (1, 1), "SAME", None, None, ("NHWC", "HWIO", "NHWC")
        )
        x = x + jax.nn.relu(jax.nn.standardize(y))
    return x


def dropout(weights, x):
    for layer, weight in enumerate(weights):
        keep = jax.random.bernoulli(jax.random.key(layer), 0.8, x.shape)
        x = x + jnp.where(keep, jax.nn.silu(x @ weight), 0)
    return x


def gradient_of(network):
    return jax.grad(lambda weights, x: jnp.mean(network(weights, x / 4) ** 2))


def accumulate(weights, x):
    """The activations live inside a loop's body."""

    def add_gradient(total, batch):
        return jax.tree.map(jnp.add, total, gradient_of(mlp)(weights, batch)), None

    return lax.scan(add_gradient, jax.tree.map(jnp.zeros_like, weights), x.reshape(2, -1, 8))[0]


STEPS = {
    network.__name__: gradient_of(network) for network in (mlp, attention, convolutions, dropout)
}
STEPS["accumulate"] = accumulate


def lower_step(name: str, dialect: str) -> str:
    weights = [jax.ShapeDtypeStruct((8, 8), jnp.float32)] * 3
    x = jax.ShapeDtypeStruct((32, 8), jnp.float32)
    return jax.jit(STEPS[name]).lower(weights, x).as_text(dialect=dialect)
