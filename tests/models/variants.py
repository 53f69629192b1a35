"""Edits of the tiny checkpoints, which make_reference.py runs in transformers and tests in ours."""

import json
import shutil
from pathlib import Path

from safetensors.numpy import load_file, save_file

REFERENCE = Path(__file__).parent / "reference"
ABSENT = object()
AS_4 = {"rope_parameters": ABSENT, "layer_types": ABSENT}  # transformers 4 wrote neither
LINEAR = {"rope_type": "linear", "factor": 3.0}
QWEN_WINDOW = AS_4 | {"use_sliding_window": True, "sliding_window": 3, "max_window_layers": 1}

# name -> the tiny checkpoint, and changes to its config
CONFIGS = {
    "gpt2 heads alias": ("gpt2-float16", {"num_attention_heads": 4}),
    "gpt2 other aliases": (
        "gpt2-float16",
        {"num_hidden_layers": 2, "n_embd": ABSENT, "hidden_size": 16}
        | {"n_positions": ABSENT, "max_position_embeddings": 32},
    ),
    "distilbert aliases": (
        "distilbert",
        {"num_attention_heads": 4, "num_hidden_layers": 2, "dim": ABSENT, "hidden_size": 16},
    ),
    "mistral default window": (
        "mistral",
        {"sliding_window": ABSENT, "max_position_embeddings": ABSENT},
    ),
    "mistral window": ("mistral", {"sliding_window": 4}),
    "qwen2 window as 4": ("qwen2", QWEN_WINDOW),
    "qwen2 unused window": ("qwen2", QWEN_WINDOW | {"use_sliding_window": False}),
    "qwen3 as 4": ("qwen3", QWEN_WINDOW | {"rope_theta": 70.0, "rope_scaling": None}),
    "neox as 4": ("neox", AS_4 | {"rotary_pct": 0.75, "rotary_emb_base": 30}),
    "neox defaults": ("neox", AS_4),
    "neox in series": ("neox", {"use_parallel_residual": False}),
    "gemma3 as 4": (
        "gemma3",
        AS_4
        | {"sliding_window_pattern": 2, "rope_theta": 90.0, "rope_local_base_freq": 7.0}
        | {"rope_scaling": LINEAR},
    ),
    "gemma3 defaults": ("gemma3", AS_4 | {"query_pre_attn_scalar": ABSENT}),
    "modernbert as 4": (
        "modernbert",
        AS_4
        | {"global_attn_every_n_layers": 2, "global_rope_theta": 90.0, "local_rope_theta": 7.0}
        | {"local_attention": 5, "rope_scaling": LINEAR},
    ),
    "modernbert sliding_window": ("modernbert", {"sliding_window": 1}),
}

# A checkpoint -> its token vectors' name, and the name of the output matrix that is tied to them.
TIED = {
    "bert-gamma-beta": ("bert.embeddings.word_embeddings", "cls.predictions.decoder"),
    "distilbert": ("distilbert.embeddings.word_embeddings", "vocab_projector"),
    "roberta": ("roberta.embeddings.word_embeddings", "lm_head.decoder"),
    "modernbert": ("model.embeddings.tok_embeddings", "decoder"),
    "gpt2-float16": ("transformer.wte", "lm_head"),
    "neox": ("gpt_neox.embed_in", "embed_out"),
    "qwen2": ("model.embed_tokens", "lm_head"),
    "gemma3": ("model.embed_tokens", "lm_head"),
}


def copy_tiny(name, folder, changes):
    shutil.copytree(REFERENCE / name, folder, dirs_exist_ok=True)
    config = json.loads((folder / "config.json").read_text()) | changes
    kept = {key: value for key, value in config.items() if value is not ABSENT}
    (folder / "config.json").write_text(json.dumps(kept))
    return folder


def keep_only_the_output_matrix(name, folder):
    tokens, output = TIED[name]
    tensors = load_file(folder / "model.safetensors")
    tensors[f"{output}.weight"] = tensors.pop(f"{tokens}.weight")
    save_file(tensors, folder / "model.safetensors")
