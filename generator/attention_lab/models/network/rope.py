"""From a config's rope settings to the speeds at which rotary positions turn."""

from typing import Any

import numpy as np

from attention_lab.maths.attention import Array
from attention_lab.maths.positions import frequencies
from attention_lab.models.network.config import ConfigFile


def rope_settings(config: ConfigFile) -> dict[str, Any]:
    """transformers 4 writes `rope_scaling`, and 5 `rope_parameters`."""
    return config.table("rope_scaling") or config.table("rope_parameters")


def layer_rope_settings(config: ConfigFile, layer_type: str) -> dict[str, Any]:
    """What transformers 5 writes for one type of layer, where the types differ."""
    return ConfigFile(config.model, config.table("rope_parameters")).table(layer_type)


def rotary_speeds(
    config: ConfigFile, settings: dict[str, Any], base_key: str, d: int, share: float | None = None
) -> Array:
    """Radians per token, for each pair of dimensions that turns.

    `base_key` is where transformers 4 keeps `rope_theta`. A family that turns only a `share` of
    each head's d dimensions says so.
    """
    defaults = {
        "rope_theta": config.values.get(base_key),
        "rope_type": settings.get("type", "default"),
        "partial_rotary_factor": share or config.values.get("partial_rotary_factor"),
    }
    rope = ConfigFile(config.model, defaults | settings)
    if share is None:
        rope.require(partial_rotary_factor=1)
    turning = d if share is None else int(d * rope.number("partial_rotary_factor"))
    if turning % 2 or not 0 < turning <= d:
        raise rope.unsupported("partial_rotary_factor") if share else config.unsupported("head_dim")

    speeds = frequencies(turning, rope.number("rope_theta"))
    match rope.values["rope_type"]:
        case "default":
            return speeds
        case "linear":
            return speeds / rope.number("factor")
        case "llama3":
            return _slow_the_slowest(speeds, rope, config)
    raise rope.unsupported("rope_type")


def _slow_the_slowest(speeds: Array, rope: ConfigFile, config: ConfigFile) -> Array:
    """Llama 3 slows the pairs that made few turns in the length that it was first trained on."""
    key = "original_max_position_embeddings"
    length = (config if key in config else rope).count(key)
    turns = length * speeds / (2 * np.pi)
    few, many = rope.number("low_freq_factor"), rope.number("high_freq_factor")
    kept = np.clip((turns - few) / (many - few), 0, 1)  # the share of each speed that is not slowed
    slowed: Array = speeds * (kept + (1 - kept) / rope.number("factor"))
    return slowed
