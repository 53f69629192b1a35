"""Gemma 3's text model: a norm on both sides of each step, and a window in most layers."""

import math
from typing import ClassVar

from attention_lab.maths.attention import Array
from attention_lab.models.families.llama import Llama
from attention_lab.models.network.config import FULL, SLIDING, ConfigFile
from attention_lab.models.network.family import (
    QKV,
    BlockParts,
    Inputs,
    Parameters,
    Part,
    Readout,
    StoredPart,
    Updates,
)
from attention_lab.models.network.layers import gated_mlp, head_norm, linear, rms_norm
from attention_lab.models.network.rope import layer_rope_settings, rotary_speeds


def gains(part: Part) -> Part:
    """Gemma keeps a norm's gains as differences from 1."""
    return part._replace(weight=1 + part.weight)


class Gemma3(Llama):
    name = "gemma3_text"
    defaults: ClassVar = {
        "num_hidden_layers": 26,
        "num_attention_heads": 8,
        "num_key_value_heads": 4,
        "head_dim": 256,
        "hidden_size": 2304,
        "intermediate_size": 9216,
        "max_position_embeddings": 131_072,
        "vocab_size": 262_208,
        "hidden_activation": "gelu_pytorch_tanh",
        "rms_norm_eps": 1e-6,
        "query_pre_attn_scalar": 256,
        "sliding_window": 4096,
        "sliding_window_pattern": 6,
        "rope_theta": 1_000_000,
        "rope_local_base_freq": 10_000,
        "pad_token_id": 0,
        "eos_token_id": 1,
        "tie_word_embeddings": True,
    }

    def embed(self, inputs: Inputs, p: Parameters) -> Array:
        return p.rows("tokens", inputs.ids) * math.sqrt(self.width)

    def before_attention(self, x: Array, p: BlockParts) -> QKV:
        normed = rms_norm(x, gains(p["attention_norm"]), self.epsilon)
        q = head_norm(linear(normed, p["q"]), gains(p["q_norm"]), self.epsilon)
        k = head_norm(linear(normed, p["k"]), gains(p["k_norm"]), self.epsilon)
        return q * self.query_scale, k, linear(normed, p["v"])

    def after_attention(self, x: Array, z: Array, p: BlockParts) -> Updates:
        attended = rms_norm(linear(z, p["out"]), gains(p["out_norm"]), self.epsilon)
        x = x + attended
        normed = rms_norm(x, gains(p["mlp_norm"]), self.epsilon)
        fed = rms_norm(gated_mlp(normed, p, self.activation), gains(p["down_norm"]), self.epsilon)
        return Updates(attended, fed, x + fed)

    def final_norm(self, x: Array, p: Parameters) -> Array:
        return rms_norm(x, gains(p["final_norm"]), self.epsilon)

    def read(self, config: ConfigFile) -> None:
        config.require(attn_logit_softcapping=None)
        activation = {"hidden_act": config.activation("hidden_activation")}
        super().read(ConfigFile(config.model, config.values | activation))
        # Gemma divides scores by the root of a number of its own. Scaling q makes that √d.
        self.query_scale = math.sqrt(self.d / config.number("query_pre_attn_scalar"))

    def read_windows(self, config: ConfigFile, depth: int) -> list[int | None]:
        period = config.count("sliding_window_pattern")
        types = config.layer_types((layer + 1) % period != 0 for layer in range(depth))
        return [config.count("sliding_window") if each == SLIDING else None for each in types]

    def read_speeds(self, config: ConfigFile) -> list[Array]:
        far_rope = layer_rope_settings(config, FULL) | config.table("rope_scaling")
        far = rotary_speeds(config, far_rope, "rope_theta", self.d)
        near_rope = layer_rope_settings(config, SLIDING)
        near = rotary_speeds(config, near_rope, "rope_local_base_freq", self.d)
        return [far if layer.reach is None else near for layer in self.layers]

    def block_parts(self, layer: int) -> dict[str, StoredPart]:
        return super().block_parts(layer) | {
            "q_norm": StoredPart("self_attn.q_norm", (self.d,)),
            "k_norm": StoredPart("self_attn.k_norm", (self.d,)),
            "out_norm": StoredPart("post_attention_layernorm", (self.width,)),
            "mlp_norm": StoredPart("pre_feedforward_layernorm", (self.width,)),
            "down_norm": StoredPart("post_feedforward_layernorm", (self.width,)),
        }

    def readouts(self) -> dict[str, Readout]:
        key = "final_logit_softcapping"
        cap = self.config.number(key) if key in self.config else None
        return super().readouts() | {"next": Readout(self.tied_tokens, cap=cap)}
