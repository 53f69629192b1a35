"""GPT-NeoX and Pythia: attention and the MLP side by side, and part of each head rotary."""

from typing import ClassVar

import numpy as np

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
    head_size,
)
from attention_lab.models.network.layers import layer_norm, linear, mlp
from attention_lab.models.network.rope import rope_settings, rotary_speeds
from attention_lab.runs.layers import Layer


class GPTNeoX(Family):
    name = "gpt_neox"
    layer_prefix = "layers.{}."
    tied_tokens = "embed_out"
    defaults: ClassVar = {
        "num_hidden_layers": 44,
        "num_attention_heads": 64,
        "hidden_size": 6144,
        "intermediate_size": 24576,
        "max_position_embeddings": 2048,
        "vocab_size": 50432,
        "hidden_act": "gelu",
        "layer_norm_eps": 1e-5,
        "rotary_emb_base": 10_000,
        "rotary_pct": 0.25,
        "use_parallel_residual": True,
        "attention_bias": True,
        "eos_token_id": 2,
    }

    def embed(self, inputs: Inputs, p: Parameters) -> Array:
        # Pythia's late scores pass 100,000, where float32 has two decimals left. So the pass starts
        # in float64, and every later step follows.
        return p.rows("tokens", inputs.ids).astype(np.float64)

    def before_attention(self, x: Array, p: BlockParts) -> QKV:
        qkv = linear(layer_norm(x, p["attention_norm"], self.epsilon), p["qkv"])
        by_head = qkv.reshape(len(x), self.layers[p.layer].heads, 3, -1)  # [t, h, 3, d]
        q, k, v = (by_head[:, :, i].reshape(x.shape) for i in range(3))
        return q, k, v

    def after_attention(self, x: Array, z: Array, p: BlockParts) -> Updates:
        attended = linear(z, p["out"])
        normed = layer_norm(x if self.parallel else x + attended, p["mlp_norm"], self.epsilon)
        fed = mlp(normed, p, self.activation)
        return Updates(attended, fed, x + attended + fed)

    def final_norm(self, x: Array, p: Parameters) -> Array:
        return layer_norm(x, p["final_norm"], self.epsilon)

    def speeds(self, layer: int) -> Array:
        return self._speeds

    def read(self, config: ConfigFile) -> None:
        config.require(is_causal=True)
        self.read_sizes(config)
        self.activation = config.activation("hidden_act")
        self.epsilon = config.number("layer_norm_eps", zero=True)
        self.parallel = config.flag("use_parallel_residual")
        self.attention_bias = config.flag("attention_bias")
        h = config.count("num_attention_heads")
        d = head_size(config, self.width, "num_attention_heads")
        depth = config.count("num_hidden_layers")
        self.layers = [Layer(i, h, h, d, causal=True) for i in range(depth)]
        share = config.number("rotary_pct")
        self._speeds = rotary_speeds(config, rope_settings(config), "rotary_emb_base", d, share)

    def embedding_parts(self) -> dict[str, StoredPart]:
        return {"tokens": StoredPart("embed_in", (self.vocabulary, self.width))}

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        e, inner = self.width, self.inner
        return {
            "attention_norm": StoredPart("input_layernorm", (e,), bias=True),
            "qkv": StoredPart("attention.query_key_value", (3 * e, e), self.attention_bias),
            "out": StoredPart("attention.dense", (e, e), self.attention_bias),
            "mlp_norm": StoredPart("post_attention_layernorm", (e,), bias=True),
            "up": StoredPart("mlp.dense_h_to_4h", (inner, e), bias=True),
            "down": StoredPart("mlp.dense_4h_to_h", (e, inner), bias=True),
        }

    def final_parts(self) -> dict[str, StoredPart]:
        return {"final_norm": StoredPart("final_layer_norm", (self.width,), bias=True)}

    def readouts(self) -> dict[str, Readout]:
        return {"next": Readout(self.tied_tokens), "class": Readout("score")}
