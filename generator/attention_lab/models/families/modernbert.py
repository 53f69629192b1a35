"""ModernBERT: an encoder with rotary positions, a gated MLP, and a window in most layers."""

from typing import ClassVar

import numpy as np

from attention_lab.maths.attention import Array
from attention_lab.models.network.activations import activate
from attention_lab.models.network.config import FULL, SLIDING, ConfigFile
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
from attention_lab.models.network.layers import layer_norm, linear
from attention_lab.models.network.rope import layer_rope_settings, rotary_speeds
from attention_lab.runs.layers import Layer


class ModernBert(Family):
    name = "modernbert"
    layer_prefix = "layers.{}."
    tied_tokens = "decoder"
    defaults: ClassVar = {
        "num_hidden_layers": 22,
        "num_attention_heads": 12,
        "hidden_size": 768,
        "intermediate_size": 1152,
        "max_position_embeddings": 8192,
        "vocab_size": 50368,
        "hidden_activation": "gelu",
        "norm_eps": 1e-5,
        "local_attention": 128,
        "global_attn_every_n_layers": 3,
        "global_rope_theta": 160_000,
        "local_rope_theta": 10_000,
        "classifier_activation": "gelu",
        "classifier_pooling": "cls",
        "decoder_bias": True,
        "tie_word_embeddings": True,
    }

    def embed(self, inputs: Inputs, p: Parameters) -> Array:
        return layer_norm(p.rows("tokens", inputs.ids), p["embedding_norm"], self.epsilon)

    def before_attention(self, x: Array, p: BlockParts) -> QKV:
        # The first layer reads the embedding, which has just been normalised.
        normed = layer_norm(x, p["attention_norm"], self.epsilon) if p.layer else x
        q, k, v = np.split(linear(normed, p["qkv"]), 3, axis=-1)
        return q, k, v

    def after_attention(self, x: Array, z: Array, p: BlockParts) -> Updates:
        attended = linear(z, p["out"])
        x = x + attended
        normed = layer_norm(x, p["mlp_norm"], self.epsilon)
        gate, wide = np.split(linear(normed, p["gate_and_up"]), 2, axis=-1)
        fed = linear(activate(gate, self.activation) * wide, p["down"])
        return Updates(attended, fed, x + fed)

    def final_norm(self, x: Array, p: Parameters) -> Array:
        return layer_norm(x, p["final_norm"], self.epsilon)

    def speeds(self, layer: int) -> Array:
        return self._far if self.layers[layer].reach is None else self._near

    def read(self, config: ConfigFile) -> None:
        config.require(is_causal=False)
        self.read_sizes(config)
        self.activation = config.activation("hidden_activation")
        self.epsilon = config.number("norm_eps", zero=True)
        self.norm_bias = config.flag("norm_bias")
        self.attention_bias = config.flag("attention_bias")
        self.mlp_bias = config.flag("mlp_bias")

        h = config.count("num_attention_heads")
        d = head_size(config, self.width, "num_attention_heads")
        period = config.count("global_attn_every_n_layers")
        depth = config.count("num_hidden_layers")
        types = config.layer_types(layer % period != 0 for layer in range(depth))
        reach = config.optional_count("sliding_window") or config.count("local_attention") // 2
        self.layers = [
            Layer(i, h, h, d, reach=reach if each == SLIDING else None)
            for i, each in enumerate(types)
        ]

        scaling = config.table("rope_scaling")
        far, near = (layer_rope_settings(config, each) | scaling for each in (FULL, SLIDING))
        self._far = rotary_speeds(config, far, "global_rope_theta", d)
        self._near = rotary_speeds(config, near, "local_rope_theta", d)

    def embedding_parts(self) -> dict[str, StoredPart]:
        return {
            "tokens": StoredPart("embeddings.tok_embeddings", (self.vocabulary, self.width)),
            "embedding_norm": StoredPart("embeddings.norm", (self.width,), self.norm_bias),
        }

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        e, inner = self.width, self.inner
        parts = {
            "qkv": StoredPart("attn.Wqkv", (3 * e, e), self.attention_bias),
            "out": StoredPart("attn.Wo", (e, e), self.attention_bias),
            "mlp_norm": StoredPart("mlp_norm", (e,), self.norm_bias),
            "gate_and_up": StoredPart("mlp.Wi", (2 * inner, e), self.mlp_bias),
            "down": StoredPart("mlp.Wo", (e, inner), self.mlp_bias),
        }
        if layer:
            parts["attention_norm"] = StoredPart("attn_norm", (e,), self.norm_bias)
        return parts

    def final_parts(self) -> dict[str, StoredPart]:
        return {"final_norm": StoredPart("final_norm", (self.width,), self.norm_bias)}

    def readouts(self) -> dict[str, Readout]:
        e, config = self.width, self.config
        masked = Readout(
            self.tied_tokens,
            biases=("decoder.bias",) if config.flag("decoder_bias") else (),
            dense=StoredPart("head.dense", (e, e), config.flag("classifier_bias")),
            activation=config.activation("classifier_activation"),
            norm=StoredPart("head.norm", (e,), self.norm_bias),
        )
        if config.values["classifier_pooling"] != "cls":  # it reads a mean, and no one token
            return {"masked": masked}
        classes = masked._replace(matrix="classifier", biases=("classifier.bias",))
        return {"masked": masked, "class": classes}
