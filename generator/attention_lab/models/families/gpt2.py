"""GPT-2: a token sees only the past, and what goes into each step is normalised."""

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
from attention_lab.runs.layers import Layer


class GPT2(Family):
    name = "gpt2"
    layer_prefix = "h.{}."
    tied_tokens = "lm_head"
    aliases: ClassVar = {
        "hidden_size": "n_embd",
        "max_position_embeddings": "n_positions",
        "num_attention_heads": "n_head",
        "num_hidden_layers": "n_layer",
    }
    defaults: ClassVar = {
        "n_layer": 12,
        "n_head": 12,
        "n_embd": 768,
        "n_positions": 1024,
        "vocab_size": 50257,
        "activation_function": "gelu_new",
        "layer_norm_epsilon": 1e-5,
        "eos_token_id": 50256,
        "tie_word_embeddings": True,
    }

    def embed(self, inputs: Inputs, p: Parameters) -> Array:
        return p.rows("tokens", inputs.ids) + p.rows("positions", inputs.positions)

    def before_attention(self, x: Array, p: BlockParts) -> QKV:
        normed = layer_norm(x, p["attention_norm"], self.epsilon)
        q, k, v = np.split(linear(normed, p["qkv"]), 3, axis=-1)
        return q, k, v

    def after_attention(self, x: Array, z: Array, p: BlockParts) -> Updates:
        attended = linear(z, p["out"])
        x = x + attended
        fed = mlp(layer_norm(x, p["mlp_norm"], self.epsilon), p, self.activation)
        return Updates(attended, fed, x + fed)

    def final_norm(self, x: Array, p: Parameters) -> Array:
        return layer_norm(x, p["final_norm"], self.epsilon)

    def read(self, config: ConfigFile) -> None:
        config.require(
            scale_attn_weights=True, scale_attn_by_inverse_layer_idx=False, is_causal=True
        )
        self.width = config.count("n_embd")
        self.inner = config.optional_count("n_inner") or 4 * self.width
        self.vocabulary = config.count("vocab_size")
        self.max_tokens = config.count("n_positions")
        self.activation = config.activation("activation_function")
        self.epsilon = config.number("layer_norm_epsilon", zero=True)
        h = config.count("n_head")
        d = head_size(config, self.width, "n_head")
        self.layers = [Layer(i, h, h, d, causal=True) for i in range(config.count("n_layer"))]

    def embedding_parts(self) -> dict[str, StoredPart]:
        return {
            "tokens": StoredPart("wte", (self.vocabulary, self.width)),
            "positions": StoredPart("wpe", (self.max_tokens, self.width)),
        }

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        e, inner = self.width, self.inner
        return {
            "attention_norm": StoredPart("ln_1", (e,), bias=True),
            "qkv": StoredPart("attn.c_attn", (3 * e, e), bias=True, transposed=True),
            "out": StoredPart("attn.c_proj", (e, e), bias=True, transposed=True),
            "mlp_norm": StoredPart("ln_2", (e,), bias=True),
            "up": StoredPart("mlp.c_fc", (inner, e), bias=True, transposed=True),
            "down": StoredPart("mlp.c_proj", (e, inner), bias=True, transposed=True),
        }

    def final_parts(self) -> dict[str, StoredPart]:
        return {"final_norm": StoredPart("ln_f", (self.width,), bias=True)}

    def readouts(self) -> dict[str, Readout]:
        return {"next": Readout(self.tied_tokens), "class": Readout("score")}
