"""Mistral: Llama, with a sliding window in every layer."""

from typing import ClassVar

from attention_lab.models.families.llama import Llama
from attention_lab.models.network.config import ConfigFile


class Mistral(Llama):
    name = "mistral"
    defaults: ClassVar = Llama.defaults | {
        "num_key_value_heads": 8,
        "intermediate_size": 14336,
        "max_position_embeddings": 131_072,
        "sliding_window": 4096,
    }

    def read_windows(self, config: ConfigFile, depth: int) -> list[int | None]:
        config.require(layer_types=None)  # transformers would run it as another family
        return [config.optional_count("sliding_window")] * depth
