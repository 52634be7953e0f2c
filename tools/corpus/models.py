"""Lowers full-size ML programs abstractly. Usage: models.py OUT [NAME...] [--optimised]

No weights are created or downloaded: every weight is a function parameter.
"""

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any, TypeAlias

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array, lax
from jax.experimental.ode import odeint
from jax.export import Exported
from jax.sharding import Mesh, NamedSharding
from jax.sharding import PartitionSpec as P
from jax.stages import Lowered

from common import RNG, PyTree, Registry, cross_entropy, f32, i32, main

Optimiser: TypeAlias = optax.GradientTransformation
Loss: TypeAlias = Callable[[PyTree, PyTree, Array], Array]
KerasBuild: TypeAlias = Callable[[ModuleType], Any]
# From a weight's path and shape to its sharding.
ShardingRule: TypeAlias = Callable[[str, tuple[int, ...]], P]

MODELS = Registry()


# Training steps and sharding rules.


def adamw() -> Optimiser:
    schedule = optax.warmup_cosine_decay_schedule(0.0, 3e-4, 1000, 100_000)
    return optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(schedule, weight_decay=0.01))


def make_mesh(**axes: int) -> Mesh:
    return Mesh(np.array(jax.devices()).reshape(tuple(axes.values())), tuple(axes))


def constrain(x: Array, mesh: Mesh | None, *spec: str) -> PyTree:
    return x if mesh is None else lax.with_sharding_constraint(x, NamedSharding(mesh, P(*spec)))


def shardings(tree: PyTree, mesh: Mesh, rule: ShardingRule) -> PyTree:
    return jax.tree.map_with_path(
        lambda path, x: NamedSharding(mesh, rule(jax.tree_util.keystr(path), x.shape)), tree
    )


def fsdp_rule(path: str, shape: tuple[int, ...]) -> P:
    """Splits the largest divisible dimension of every matrix over 'data'."""
    dims = [d for d in range(len(shape)) if shape[d] % 8 == 0]
    if len(shape) < 2 or not dims:
        return P()
    return P(*[None] * max(dims, key=lambda d: shape[d]), "data")


def name_rule(table: dict[str, P]) -> ShardingRule:
    """The first entry whose key is in the path and whose rank matches; else replicated."""
    return lambda path, shape: next(
        (spec for key, spec in table.items() if key in path and len(spec) == len(shape)), P()
    )


def train(
    loss_fn: Loss,
    params: PyTree,
    batch: PyTree,
    mesh: Mesh | None = None,
    rule: ShardingRule = fsdp_rule,
) -> Lowered:
    """Lowers one optimiser step of loss_fn(params, batch, rng)."""
    tx = adamw()
    opt_state = jax.eval_shape(tx.init, params)

    def train_step(params: PyTree, opt_state: PyTree, batch: PyTree, rng: Array) -> PyTree:
        loss, grads = jax.value_and_grad(loss_fn)(params, batch, rng)
        if mesh is not None:
            grads = lax.with_sharding_constraint(grads, shardings(grads, mesh, rule))
        updates, opt_state = tx.update(grads, opt_state, params)
        return optax.apply_updates(params, updates), opt_state, loss

    options: dict[str, Any] = {}
    if mesh is not None:
        state = shardings((params, opt_state), mesh, rule)
        whole = NamedSharding(mesh, P())
        options = {
            "in_shardings": (*state, NamedSharding(mesh, P("data")), whole),
            "out_shardings": (*state, whole),
        }
    return jax.jit(train_step, donate_argnums=(0, 1), **options).lower(
        params, opt_state, batch, RNG
    )


def init(module: nn.Module, *args: Any) -> PyTree:
    return jax.eval_shape(module.init, RNG, *args)


# Keras.


def keras_net(build: KerasBuild) -> tuple[Callable[..., PyTree], PyTree, PyTree]:
    """Returns (apply, trainable, non_trainable) without initialising any variable."""
    import keras

    keras.backend.clear_session()
    lazy = partial(keras.StatelessScope, initialize_variables=False)
    with lazy():
        net = build(keras)

    def apply(params: PyTree, state: PyTree, x: Array, training: bool) -> PyTree:
        with lazy():
            return net.stateless_call(params, state, x, training=training)

    def abstract(variables: list[Any]) -> list[jax.ShapeDtypeStruct]:
        return [jax.ShapeDtypeStruct(tuple(v.shape), v.dtype) for v in variables]

    return apply, abstract(net.trainable_variables), abstract(net.non_trainable_variables)


def application(name: str) -> KerasBuild:
    return lambda keras: getattr(keras.applications, name)(weights=None, classifier_activation=None)


def keras_infer(build: KerasBuild, x: jax.ShapeDtypeStruct) -> Lowered:
    apply, params, state = keras_net(build)

    def predict(params: PyTree, state: PyTree, x: Array) -> Array:
        return jax.nn.softmax(apply(params, state, x, False)[0])

    return jax.jit(predict).lower(params, state, x)


def keras_train(
    build: KerasBuild,
    x: jax.ShapeDtypeStruct,
    y: jax.ShapeDtypeStruct,
    tx: Optimiser,
    mesh: Mesh | None = None,
    x_spec: tuple[str, ...] = (),
) -> Lowered:
    apply, params, state = keras_net(build)

    def train_step(params: PyTree, state: PyTree, opt_state: PyTree, x: Array, y: Array) -> PyTree:
        def loss_fn(params: PyTree) -> tuple[Array, PyTree]:
            logits, new_state = apply(params, state, constrain(x, mesh, *x_spec), True)
            return cross_entropy(constrain(logits, mesh, "data"), y), new_state

        (loss, state), grads = jax.value_and_grad(loss_fn, has_aux=True)(params)
        updates, opt_state = tx.update(grads, opt_state, params)
        return optax.apply_updates(params, updates), state, opt_state, loss

    options: dict[str, Any] = {}
    if mesh is not None:
        whole, split = NamedSharding(mesh, P()), NamedSharding(mesh, P("data"))
        options = {"in_shardings": (whole, whole, whole, split, split), "out_shardings": whole}
    return jax.jit(train_step, donate_argnums=(0, 1, 2), **options).lower(
        params, state, jax.eval_shape(tx.init, params), x, y
    )


def images(batch: int, size: int = 224) -> jax.ShapeDtypeStruct:
    return f32(batch, size, size, 3)


# Hugging Face Flax models, built from a configuration.


def hf(cls: str, config: str, dtype: Any = jnp.float32, **fields: Any) -> tuple[Any, PyTree]:
    import transformers

    net = getattr(transformers, cls)(
        getattr(transformers, config)(**fields), dtype=dtype, _do_init=False
    )
    return net, net.params_shape_tree


def causal_lm_loss(net: Any, mesh: Mesh | None = None) -> Loss:
    def loss_fn(params: PyTree, tokens: Array, rng: Array) -> Array:
        logits = net(tokens, params=params, dropout_rng=rng, train=True).logits
        return cross_entropy(constrain(logits, mesh, "data")[:, :-1], tokens[:, 1:])

    return loss_fn


def llama(layers: int) -> tuple[Any, PyTree]:
    """TinyLlama-1.1B's widths."""
    from transformers.models.llama import modeling_flax_llama

    # The library builds the rotary table with numpy, which would embed one
    # large literal per layer. This is the same table, computed in the graph.
    def rotary_table(positions: int, dim: int) -> Array:
        freqs = jnp.outer(jnp.arange(positions), 1.0 / 10000 ** (jnp.arange(0, dim, 2) / dim))
        angles = jnp.concatenate([freqs, freqs], -1)[:, None, :]
        return jnp.concatenate([jnp.sin(angles), jnp.cos(angles)], -1)

    modeling_flax_llama.create_sinusoidal_positions = rotary_table
    return hf(
        "FlaxLlamaForCausalLM",
        "LlamaConfig",
        jnp.bfloat16,
        hidden_size=2048,
        intermediate_size=5632,
        num_hidden_layers=layers,
        num_attention_heads=32,
        num_key_value_heads=4,
        max_position_embeddings=2048,
    )


def t5_train(batch: int, **fields: Any) -> Lowered:
    net, params = hf(
        "FlaxT5ForConditionalGeneration", "T5Config", decoder_start_token_id=0, **fields
    )

    def loss_fn(params: PyTree, batch: PyTree, rng: Array) -> Array:
        out = net(
            batch["source"],
            batch["mask"],
            decoder_input_ids=batch["shifted"],
            params=params,
            dropout_rng=rng,
            train=True,
        )
        return cross_entropy(out.logits, batch["target"])

    return train(
        loss_fn,
        params,
        {
            "source": i32(batch, 512),
            "mask": i32(batch, 512),
            "shifted": i32(batch, 128),
            "target": i32(batch, 128),
        },
    )


def bert_train() -> Lowered:
    net, params = hf("FlaxBertForMaskedLM", "BertConfig")

    def loss_fn(params: PyTree, batch: PyTree, rng: Array) -> Array:
        out = net(batch["tokens"], batch["mask"], params=params, dropout_rng=rng, train=True)
        return cross_entropy(out.logits, batch["labels"])

    batch = {key: i32(32, 512) for key in ("tokens", "mask", "labels")}
    return train(loss_fn, params, batch)


# The programs. README.md describes each.


@MODELS.add("resnet50_train", optimise=True)
def _() -> Lowered:
    return keras_train(application("ResNet50"), images(64), i32(64), optax.sgd(0.1, 0.9))


@MODELS.add("bert_base_train")
def _() -> Lowered:
    return bert_train()


@MODELS.add("llama_fsdp_train_sdy", optimise=True)
def _() -> Lowered:
    net, params = llama(8)
    mesh = make_mesh(data=8)
    return train(causal_lm_loss(net, mesh), params, i32(16, 2048), mesh=mesh, rule=fsdp_rule)


@MODELS.add("gpt2_tp_train_gspmd", shardy=False)
def _() -> Lowered:
    net, params = hf("FlaxGPT2LMHeadModel", "GPT2Config", vocab_size=50304)
    mesh = make_mesh(data=2, model=4)
    rule = name_rule(
        {
            "c_attn": P("model", None),
            "c_fc": P("model", None),
            "c_proj": P(None, "model"),
            "wte": P("model", None),
        }
    )
    return train(causal_lm_loss(net, mesh), params, i32(16, 1024), mesh=mesh, rule=rule)


@MODELS.add("gpt2_decode", optimise=True)
def _() -> Lowered:
    net, params = hf("FlaxGPT2LMHeadModel", "GPT2Config")

    def generate(params: PyTree, prompt: Array, mask: Array) -> PyTree:
        return net.generate(
            prompt,
            attention_mask=mask,
            params=params,
            max_length=256,
            do_sample=False,
            pad_token_id=50256,
        ).sequences

    return jax.jit(generate).lower(params, i32(8, 64), i32(8, 64))


@MODELS.add("resnet50_infer", optimise=True)
def _() -> Lowered:
    return keras_infer(application("ResNet50"), images(32))


@MODELS.add("mobilenetv2_infer_debug", debug_info=True, optimise=True)
def _() -> Lowered:
    return keras_infer(application("MobileNetV2"), images(32))


@MODELS.add("inceptionv3_train")
def _() -> Lowered:
    return keras_train(application("InceptionV3"), images(32, 299), i32(32), optax.rmsprop(0.045))


@MODELS.add("nasnetmobile_infer")
def _() -> Lowered:
    return keras_infer(application("NASNetMobile"), images(32))


@MODELS.add("convnext_tiny_train")
def _() -> Lowered:
    return keras_train(application("ConvNeXtTiny"), images(64), i32(64), adamw())


@MODELS.add("gpt2_train")
def _() -> Lowered:
    net, params = hf("FlaxGPT2LMHeadModel", "GPT2Config")
    return train(causal_lm_loss(net), params, i32(8, 1024))


@MODELS.add("llama_train")
def _() -> Lowered:
    net, params = llama(22)
    return train(causal_lm_loss(net), params, i32(4, 2048))


class DecoderBlock(nn.Module):
    @nn.compact
    def __call__(self, x: Array, mask: Array | None) -> tuple[Array, None]:
        x += nn.MultiHeadDotProductAttention(16)(nn.LayerNorm()(x), mask=mask)
        hidden = nn.gelu(nn.Dense(4 * x.shape[-1])(nn.LayerNorm()(x)))
        return x + nn.Dense(x.shape[-1])(hidden), None


@MODELS.add("scan_remat_lm_train", optimise=True)
def _() -> Lowered:
    class Lm(nn.Module):
        @nn.compact
        def __call__(self, tokens: Array) -> Array:
            embed = nn.Embed(32000, 1024)
            policy = jax.checkpoint_policies.dots_with_no_batch_dims_saveable
            stack = nn.scan(
                nn.remat(DecoderBlock, policy=policy),
                variable_axes={"params": 0},
                split_rngs={"params": True},
                in_axes=nn.broadcast,
                length=24,
            )
            x, _ = stack()(embed(tokens), nn.make_causal_mask(tokens))
            return embed.attend(nn.LayerNorm()(x))

    net: Any = Lm()
    tokens = i32(8, 1024)
    return train(
        lambda p, t, rng: cross_entropy(net.apply(p, t)[:, :-1], t[:, 1:]),
        init(net, tokens),
        tokens,
    )


@MODELS.add("bilstm_train", optimise=True)
def _() -> Lowered:
    def lstm(keras: ModuleType) -> Any:
        layers = keras.layers
        tokens = keras.Input((200,), dtype="int32")
        x = layers.Embedding(20000, 256, mask_zero=True)(tokens)
        x = layers.Bidirectional(layers.LSTM(512, return_sequences=True))(x)
        x = layers.Bidirectional(layers.LSTM(512))(x)
        return keras.Model(tokens, layers.Dense(5)(x))

    return keras_train(lstm, i32(64, 200), i32(64), optax.adam(1e-3))


class Experts(nn.Module):
    """Top-2 routing with a capacity limit; under a mesh, one expert per device."""

    mesh: Mesh | None = None
    count: int = 8

    @nn.compact
    def __call__(self, x: Array) -> PyTree:
        width, n = x.shape[-1], self.count
        gates = nn.softmax(nn.Dense(n, use_bias=False)(x))
        up = self.param("expert_up", nn.initializers.normal(), (n, width, 4 * width))
        down = self.param("expert_down", nn.initializers.normal(), (n, 4 * width, width))

        def exchange(buffer: Array, split: int, concat: int) -> PyTree:
            if self.mesh is None:
                return buffer
            return lax.all_to_all(buffer, "data", split, concat, tiled=True)

        def route(x: Array, gates: Array, up: Array, down: Array) -> PyTree:
            weight, expert = lax.top_k(gates, 2)
            capacity = 5 * len(x) // (2 * n)
            chosen = jax.nn.one_hot(expert.reshape(-1), n, dtype=jnp.int32)
            slot = ((chosen.cumsum(0) - 1) * chosen).sum(-1).reshape(expert.shape)
            buffer = jnp.zeros((n, capacity, width)).at[expert, slot].add(x[:, None], mode="drop")
            y = exchange(nn.gelu(exchange(buffer, 0, 1) @ up) @ down, 1, 0)
            return (y.at[expert, slot].get(mode="fill", fill_value=0) * weight[..., None]).sum(1)

        if self.mesh is not None:
            route = jax.shard_map(route, mesh=self.mesh, in_specs=P("data"), out_specs=P("data"))
        return route(x.reshape(-1, width), gates.reshape(-1, n), up, down).reshape(x.shape)


def moe_train(mesh: Mesh | None = None) -> Lowered:
    class Lm(nn.Module):
        @nn.compact
        def __call__(self, tokens: Array) -> Array:
            x, mask = nn.Embed(32000, 768)(tokens), nn.make_causal_mask(tokens)
            for _ in range(4):
                x += nn.MultiHeadDotProductAttention(12)(nn.RMSNorm()(x), mask=mask)
                x = constrain(x + Experts(mesh)(nn.RMSNorm()(x)), mesh, "data")
            return nn.Dense(32000)(nn.RMSNorm()(x))

    net: Any = Lm()
    tokens = i32(16, 512)
    return train(
        lambda p, t, rng: cross_entropy(net.apply(p, t)[:, :-1], t[:, 1:]),
        init(net, tokens),
        tokens,
        mesh=mesh,
        rule=name_rule({"expert_": P("data", None, None)}),
    )


@MODELS.add("moe_train")
def _() -> Lowered:
    return moe_train()


@MODELS.add("moe_shard_map_train_sdy", optimise=True)
def _() -> Lowered:
    return moe_train(make_mesh(data=8))


@MODELS.add("pipeline_shard_map_train_gspmd", shardy=False, optimise=True)
def _() -> Lowered:
    mesh, block, stages, microbatches = make_mesh(data=2, stage=4), DecoderBlock(), 4, 8
    params = jax.tree.map(lambda x: f32(stages, *x.shape), init(block, f32(1, 512, 1024), None))

    @partial(
        jax.shard_map, mesh=mesh, in_specs=(P("stage"), P("data")), out_specs=P(), check_vma=False
    )
    def pipeline(params: PyTree, batch: PyTree) -> PyTree:
        params = jax.tree.map(lambda x: x[0], params)
        x, y = (a.reshape(microbatches, -1, *a.shape[1:]) for a in batch)
        stage = lax.axis_index("stage")

        def tick(carried: Array, t: Array) -> PyTree:
            out, _ = block.apply(params, jnp.where(stage == 0, x[t % microbatches], carried), None)
            return lax.ppermute(out, "stage", [(i, (i + 1) % stages) for i in range(stages)]), out

        _, outs = lax.scan(tick, jnp.zeros_like(x[0]), jnp.arange(microbatches + stages - 1))
        loss = jnp.where(stage == stages - 1, optax.l2_loss(outs[stages - 1 :], y).mean(), 0)
        return lax.pmean(lax.psum(loss, "stage"), "data")

    return train(
        lambda p, batch, rng: pipeline(p, batch),
        params,
        (f32(32, 512, 1024),) * 2,
        mesh=mesh,
        rule=lambda path, shape: P("stage") if shape else P(),
    )


@MODELS.add("resnet50v2_spatial_train_gspmd", shardy=False)
def _() -> Lowered:
    return keras_train(
        application("ResNet50V2"),
        images(128),
        i32(128),
        optax.sgd(0.1, 0.9),
        make_mesh(data=4, space=2),
        ("data", "space"),
    )


@MODELS.add("spectral_ode_grad", optimise=True)
def _() -> Lowered:
    n = 256

    def rate(vorticity: Array, t: Array, viscosity: Array, forcing: Array) -> Array:
        kx, ky = jnp.fft.fftfreq(n, 1 / n)[:, None], jnp.fft.rfftfreq(n, 1 / n)
        k2 = kx**2 + ky**2
        w = jnp.fft.rfft2(vorticity)
        stream = w / k2.at[0, 0].set(1)
        u, v, wx, wy = (jnp.fft.irfft2(1j * a) for a in (ky * stream, -kx * stream, kx * w, ky * w))
        advection = jnp.fft.rfft2(u * wx + v * wy) * (k2 < (n / 3) ** 2)
        return jnp.fft.irfft2(-advection - viscosity * k2 * w) + forcing

    def misfit(
        start: Array, viscosity: Array, forcing: Array, times: Array, observed: Array
    ) -> Array:
        return jnp.mean((odeint(rate, start, times, viscosity, forcing) - observed) ** 2)

    return jax.jit(jax.value_and_grad(misfit, (0, 1, 2))).lower(
        f32(n, n), f32(), f32(n, n), f32(16), f32(16, n, n)
    )


@MODELS.add("resnet18_export_dynamic")
def _() -> tuple[Exported, Lowered]:
    net, params = hf(
        "FlaxResNetForImageClassification",
        "ResNetConfig",
        layer_type="basic",
        depths=[2] * 4,
        hidden_sizes=[64, 128, 256, 512],
        num_labels=1000,
    )

    def predict(params: PyTree, x: Array) -> Array:
        return jax.nn.softmax(net(x, params=params).logits)

    (batch,) = jax.export.symbolic_shape("batch")
    return (
        jax.export.export(jax.jit(predict))(params, f32(batch, 3, 224, 224)),
        jax.jit(predict).lower(params, f32(8, 3, 224, 224)),
    )


@MODELS.add("t5_large_train")
def _() -> Lowered:
    return t5_train(8, d_model=1024, d_ff=4096, num_layers=24, num_heads=16)


@MODELS.add("nasnetlarge_train")
def _() -> Lowered:
    return keras_train(application("NASNetLarge"), images(16, 331), i32(16), adamw())


if __name__ == "__main__":
    main(MODELS)
