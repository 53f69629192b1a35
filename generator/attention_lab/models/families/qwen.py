"""Qwen: Llama, with a sliding window in some layers if the config asks for one."""

from typing import ClassVar

from attention_lab.maths.attention import Array
from attention_lab.models.families.llama import Llama
from attention_lab.models.network.config import SLIDING, ConfigFile
from attention_lab.models.network.family import QKV, BlockParts, StoredPart
from attention_lab.models.network.layers import head_norm

DEFAULTS = Llama.defaults | {
    "num_key_value_heads": 32,
    "intermediate_size": 22016,
    "max_position_embeddings": 32768,
    "vocab_size": 151_936,
    "sliding_window": 4096,
    "max_window_layers": 28,
    "eos_token_id": None,
}


class Qwen(Llama):
    def read_windows(self, config: ConfigFile, depth: int) -> list[int | None]:
        window = None
        first_sliding = depth
        if config.flag("use_sliding_window") and "sliding_window" in config:
            window = config.count("sliding_window")
            first_sliding = config.count("max_window_layers", least=0)
        types = config.layer_types(layer >= first_sliding for layer in range(depth))
        if SLIDING in types and window is None:
            raise config.unsupported("layer_types")
        return [window if each == SLIDING else None for each in types]


class Qwen2(Qwen):
    """Queries, keys and values always have biases."""

    name = "qwen2"
    defaults: ClassVar = DEFAULTS

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        parts = super().block_parts(layer).items()
        return {part: stored._replace(bias=part in ("q", "k", "v")) for part, stored in parts}


class Qwen3(Qwen):
    """Each head's queries and keys are normalised."""

    name = "qwen3"
    defaults: ClassVar = DEFAULTS | {"head_dim": 128}

    def before_attention(self, x: Array, p: BlockParts) -> QKV:
        q, k, v = super().before_attention(x, p)
        return head_norm(q, p["q_norm"], self.epsilon), head_norm(k, p["k_norm"], self.epsilon), v

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        return super().block_parts(layer) | {
            "q_norm": StoredPart("self_attn.q_norm", (self.d,)),
            "k_norm": StoredPart("self_attn.k_norm", (self.d,)),
        }
