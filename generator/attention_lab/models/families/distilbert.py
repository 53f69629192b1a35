"""DistilBERT: BERT's block under other names, with no segments."""

from typing import ClassVar

from attention_lab.maths.attention import Array
from attention_lab.models.families.bert import Bert
from attention_lab.models.network.config import ConfigFile
from attention_lab.models.network.family import Inputs, Parameters, Readout, StoredPart, head_size
from attention_lab.models.network.layers import layer_norm
from attention_lab.runs.layers import Layer

TENSOR_NAMES = {
    "q": "attention.q_lin",
    "k": "attention.k_lin",
    "v": "attention.v_lin",
    "out": "attention.out_lin",
    "attention_norm": "sa_layer_norm",
    "up": "ffn.lin1",
    "down": "ffn.lin2",
    "mlp_norm": "output_layer_norm",
}


class DistilBert(Bert):
    name = "distilbert"
    layer_prefix = "transformer.layer.{}."
    tied_tokens = "vocab_projector"
    aliases: ClassVar = {
        "hidden_size": "dim",
        "num_attention_heads": "n_heads",
        "num_hidden_layers": "n_layers",
    }
    defaults: ClassVar = {
        "n_layers": 6,
        "n_heads": 12,
        "dim": 768,
        "hidden_dim": 3072,
        "max_position_embeddings": 512,
        "vocab_size": 30522,
        "activation": "gelu",
        "tie_word_embeddings": True,
    }

    def embed(self, inputs: Inputs, p: Parameters) -> Array:
        x = p.rows("tokens", inputs.ids) + p.rows("positions", inputs.positions)
        return layer_norm(x, p["embedding_norm"], self.epsilon)

    def read(self, config: ConfigFile) -> None:
        config.require(position_embedding_type="absolute", is_decoder=False, is_causal=False)
        self.width = config.count("dim")
        self.inner = config.count("hidden_dim")
        self.vocabulary = config.count("vocab_size")
        self.max_tokens = self.positions = config.count("max_position_embeddings")
        self.activation = config.activation("activation")
        self.epsilon = 1e-12  # its config has no key for this
        h = config.count("n_heads")
        d = head_size(config, self.width, "n_heads")
        self.layers = [Layer(i, h, h, d) for i in range(config.count("n_layers"))]

    def embedding_parts(self) -> dict[str, StoredPart]:
        parts = super().embedding_parts()
        del parts["segments"]
        return parts

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        parts = super().block_parts(layer)
        return {part: stored._replace(name=TENSOR_NAMES[part]) for part, stored in parts.items()}

    def readouts(self) -> dict[str, Readout]:
        masked = Readout(
            self.tied_tokens,
            biases=("vocab_projector.bias",),
            dense=self.dense_part("vocab_transform"),
            activation=self.activation,
            norm=self.norm_part("vocab_layer_norm"),
        )
        pooler = self.dense_part("pre_classifier")
        classes = Readout("classifier", ("classifier.bias",), pooler, "relu")
        return {"masked": masked, "class": classes}
