"""Llama: rotary positions, heads that share keys and values, and a gated MLP."""

from typing import ClassVar

from attention_lab.maths.attention import Array
from attention_lab.models.network.config import ConfigFile
from attention_lab.models.network.family import (
    QKV,
    BlockParts,
    Family,
    Inputs,
    Parameters,
    Readout,
    StoredPart,
    Updates,
)
from attention_lab.models.network.layers import gated_mlp, linear, rms_norm
from attention_lab.models.network.rope import rope_settings, rotary_speeds
from attention_lab.runs.layers import Layer


class Llama(Family):
    name = "llama"
    layer_prefix = "layers.{}."
    tied_tokens = "lm_head"
    defaults: ClassVar = {
        "num_hidden_layers": 32,
        "num_attention_heads": 32,
        "hidden_size": 4096,
        "intermediate_size": 11008,
        "max_position_embeddings": 2048,
        "vocab_size": 32000,
        "hidden_act": "silu",
        "rms_norm_eps": 1e-6,
        "rope_theta": 10_000,
        "eos_token_id": 2,
    }

    def embed(self, inputs: Inputs, p: Parameters) -> Array:
        return p.rows("tokens", inputs.ids)

    def before_attention(self, x: Array, p: BlockParts) -> QKV:
        normed = rms_norm(x, p["attention_norm"], self.epsilon)
        return linear(normed, p["q"]), linear(normed, p["k"]), linear(normed, p["v"])

    def after_attention(self, x: Array, z: Array, p: BlockParts) -> Updates:
        attended = linear(z, p["out"])
        x = x + attended
        fed = gated_mlp(rms_norm(x, p["mlp_norm"], self.epsilon), p, self.activation)
        return Updates(attended, fed, x + fed)

    def final_norm(self, x: Array, p: Parameters) -> Array:
        return rms_norm(x, p["final_norm"], self.epsilon)

    def speeds(self, layer: int) -> Array:
        return self._speeds[layer]

    def read(self, config: ConfigFile) -> None:
        config.require(is_causal=True, rope_interleaved=False)
        self.read_sizes(config)
        self.activation = config.activation("hidden_act")
        self.epsilon = config.number("rms_norm_eps", zero=True)
        self.attention_bias = config.flag("attention_bias")
        self.mlp_bias = config.flag("mlp_bias")
        h = config.count("num_attention_heads")
        g = config.optional_count("num_key_value_heads") or h
        if h % g:
            raise config.unsupported("num_key_value_heads")
        self.d = config.optional_count("head_dim") or self.width // h
        windows = self.read_windows(config, config.count("num_hidden_layers"))
        self.layers = [
            Layer(i, h, g, self.d, causal=True, reach=None if window is None else window - 1)
            for i, window in enumerate(windows)
        ]
        self._speeds = self.read_speeds(config)

    def read_windows(self, config: ConfigFile, depth: int) -> list[int | None]:
        """How many keys a query sees in each layer, its own included. None means all."""
        config.require(sliding_window=None)
        return [None] * depth

    def read_speeds(self, config: ConfigFile) -> list[Array]:
        speeds = rotary_speeds(config, rope_settings(config), "rope_theta", self.d)
        return [speeds] * len(self.layers)

    def embedding_parts(self) -> dict[str, StoredPart]:
        return {"tokens": StoredPart("embed_tokens", (self.vocabulary, self.width))}

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        e, inner = self.width, self.inner
        queries = self.layers[layer].heads * self.d
        keys = self.layers[layer].key_heads * self.d
        return {
            "attention_norm": StoredPart("input_layernorm", (e,)),
            "q": StoredPart("self_attn.q_proj", (queries, e), self.attention_bias),
            "k": StoredPart("self_attn.k_proj", (keys, e), self.attention_bias),
            "v": StoredPart("self_attn.v_proj", (keys, e), self.attention_bias),
            "out": StoredPart("self_attn.o_proj", (e, queries), self.attention_bias),
            "mlp_norm": StoredPart("post_attention_layernorm", (e,)),
            "gate": StoredPart("mlp.gate_proj", (inner, e), self.mlp_bias),
            "up": StoredPart("mlp.up_proj", (inner, e), self.mlp_bias),
            "down": StoredPart("mlp.down_proj", (e, inner), self.mlp_bias),
        }

    def final_parts(self) -> dict[str, StoredPart]:
        return {"final_norm": StoredPart("norm", (self.width,))}

    def readouts(self) -> dict[str, Readout]:
        return {"next": Readout(self.tied_tokens), "class": Readout("score")}
