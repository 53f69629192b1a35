"""BERT: every token sees every other, and each step's sum is normalised."""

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
    head_size,
)
from attention_lab.models.network.layers import layer_norm, linear, mlp
from attention_lab.runs.layers import Layer


class Bert(Family):
    name = "bert"
    layer_prefix = "encoder.layer.{}."
    tied_tokens = "cls.predictions.decoder"
    norm_first = False
    defaults: ClassVar = {
        "num_hidden_layers": 12,
        "num_attention_heads": 12,
        "hidden_size": 768,
        "intermediate_size": 3072,
        "max_position_embeddings": 512,
        "type_vocab_size": 2,
        "vocab_size": 30522,
        "hidden_act": "gelu",
        "layer_norm_eps": 1e-12,
        "tie_word_embeddings": True,
    }

    def embed(self, inputs: Inputs, p: Parameters) -> Array:
        x = p.rows("tokens", inputs.ids)
        x += p.rows("segments", inputs.segments)
        x += p.rows("positions", inputs.positions)
        return layer_norm(x, p["embedding_norm"], self.epsilon)

    def before_attention(self, x: Array, p: BlockParts) -> QKV:
        return linear(x, p["q"]), linear(x, p["k"]), linear(x, p["v"])

    def after_attention(self, x: Array, z: Array, p: BlockParts) -> Updates:
        attended = linear(z, p["out"])
        x = layer_norm(x + attended, p["attention_norm"], self.epsilon)
        fed = mlp(x, p, self.activation)
        return Updates(attended, fed, layer_norm(x + fed, p["mlp_norm"], self.epsilon))

    def read(self, config: ConfigFile) -> None:
        config.require(position_embedding_type="absolute", is_decoder=False, is_causal=False)
        self.read_sizes(config)
        self.positions = self.max_tokens
        self.segments = config.count("type_vocab_size")
        self.activation = config.activation("hidden_act")
        self.epsilon = config.number("layer_norm_eps", zero=True)
        h = config.count("num_attention_heads")
        d = head_size(config, self.width, "num_attention_heads")
        self.layers = [Layer(i, h, h, d) for i in range(config.count("num_hidden_layers"))]

    def embedding_parts(self) -> dict[str, StoredPart]:
        e = self.width
        return {
            "tokens": StoredPart("embeddings.word_embeddings", (self.vocabulary, e)),
            "positions": StoredPart("embeddings.position_embeddings", (self.positions, e)),
            "segments": StoredPart("embeddings.token_type_embeddings", (self.segments, e)),
            "embedding_norm": StoredPart("embeddings.LayerNorm", (e,), bias=True),
        }

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        e, inner = self.width, self.inner
        return {
            "q": StoredPart("attention.self.query", (e, e), bias=True),
            "k": StoredPart("attention.self.key", (e, e), bias=True),
            "v": StoredPart("attention.self.value", (e, e), bias=True),
            "out": StoredPart("attention.output.dense", (e, e), bias=True),
            "attention_norm": StoredPart("attention.output.LayerNorm", (e,), bias=True),
            "up": StoredPart("intermediate.dense", (inner, e), bias=True),
            "down": StoredPart("output.dense", (e, inner), bias=True),
            "mlp_norm": StoredPart("output.LayerNorm", (e,), bias=True),
        }

    def readouts(self) -> dict[str, Readout]:
        masked = Readout(
            self.tied_tokens,
            biases=("cls.predictions.decoder.bias", "cls.predictions.bias"),
            dense=self.dense_part("cls.predictions.transform.dense"),
            activation=self.activation,
            norm=self.norm_part("cls.predictions.transform.LayerNorm"),
        )
        pooler = self.dense_part("pooler.dense")
        classes = Readout("classifier", ("classifier.bias",), pooler, "tanh")
        return {"masked": masked, "class": classes}

    def dense_part(self, name: str) -> StoredPart:
        return StoredPart(name, (self.width, self.width), bias=True)

    def norm_part(self, name: str) -> StoredPart:
        return StoredPart(name, (self.width,), bias=True)
