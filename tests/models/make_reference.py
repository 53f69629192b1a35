"""Write tests/models/reference/ from transformers and sentence-transformers.

The tests read its output, so they need no torch. To run it, in an environment of its own:

    pip install torch transformers sentence-transformers
    python tests/models/make_reference.py
"""

import json
import tempfile
from copy import deepcopy
from pathlib import Path
from unittest.mock import patch

import numpy as np
import sentence_transformers
import torch
import transformers as hf
from hooked import unrounded_softmax
from make_outputs import record_outputs
from safetensors.torch import load_file, save_file
from tokenizer_cases import CASES, CHAT, TEXTS
from variants import CONFIGS, copy_tiny

OUT = Path(__file__).parent / "reference"
SHORT = "The animal did not cross the street because it was too tired."
LONG = " ".join(f"On day {i}, señor Li's café sold {i * 37 % 101} pies." for i in range(24))
ODD = [
    " Señor  Ünal 😀 don't\n2024 漢字 한국",
    "a [MASK] <mask> <pad> <|endoftext|> b.",
    "ÉCOLE\tﬁne ",
]
WORDS = ["cat", "Cat", "kitten", "automóvil", "unbelievably", "猫", "don't", "😀", "New York", "7"]
PYTHIA = "EleutherAI/pythia-70m"  # in float32, transformers differs from itself by 0.016
MODELS = [
    "google-bert/bert-base-uncased",
    "sentence-transformers/all-MiniLM-L6-v2",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "openai-community/gpt2",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    PYTHIA,
    "answerdotai/ModernBERT-base",
]
PAIR = ["The cat sat on the mat.", "It was sleeping there."]
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHATS = [CHAT, CHAT[:1], [{"role": "system", "content": "Be brief."}, *CHAT, *CHAT[:1]]]
TOKENIZERS_ONLY = ["dslim/bert-base-NER", "google-bert/bert-base-multilingual-cased"]

TINY_IDS = [2, 9, 30, 1, 17, 9, 5, 22, 11, 31, 6, 3]  # 1 is RoBERTa's padding
SIZE = {"vocab_size": 32, "max_position_embeddings": 32, "hidden_size": 16}
SIZE |= {"num_hidden_layers": 3, "num_attention_heads": 2, "bos_token_id": 2, "eos_token_id": 3}
WIDE = SIZE | {"intermediate_size": 12}
GROUPED = WIDE | {"num_attention_heads": 4, "num_key_value_heads": 2}
LLAMA3 = {"rope_type": "llama3", "rope_theta": 50.0, "factor": 8.0, "low_freq_factor": 1.0}
LLAMA3 |= {"high_freq_factor": 4.0, "original_max_position_embeddings": 24}
LINEAR = {"rope_type": "linear", "rope_theta": 300.0, "factor": 2.0}
MIXED = {"layer_types": ["sliding_attention", "full_attention", "sliding_attention"]}
TWO_ROPES = {
    "rope_parameters": {
        "full_attention": LINEAR,
        "sliding_attention": {"rope_type": "default", "rope_theta": 20.0},
    }
}
HALF = {"rope_type": "default", "rope_theta": 40.0, "partial_rotary_factor": 0.5}
WINDOWED = GROUPED | MIXED | {"head_dim": 8, "sliding_window": 4}
TINY = {
    "bert": (hf.BertModel, WIDE),
    "bert-gamma-beta": (hf.BertForMaskedLM, WIDE | {"hidden_act": "relu"}),
    "bert-sharded": (hf.BertForSequenceClassification, WIDE | {"layer_norm_eps": 0.1}),
    "distilbert": (
        hf.DistilBertForQuestionAnswering,
        SIZE | {"hidden_dim": 12, "sinusoidal_pos_embds": True},
    ),
    "roberta": (hf.RobertaForTokenClassification, WIDE | {"type_vocab_size": 1}),
    "gpt2-float16": (hf.GPT2LMHeadModel, SIZE | {"n_inner": 12}),
    "llama-bfloat16": (hf.LlamaForCausalLM, GROUPED | {"head_dim": 8, "rope_parameters": LLAMA3}),
    "llama-biases": (
        hf.LlamaModel,
        WIDE | {"attention_bias": True, "mlp_bias": True, "rope_parameters": LINEAR},
    ),
    "mistral": (hf.MistralForCausalLM, GROUPED | {"sliding_window": None}),
    "qwen2": (hf.Qwen2ForCausalLM, GROUPED),
    "qwen3": (hf.Qwen3ForCausalLM, WINDOWED | {"use_sliding_window": True}),
    "gemma3": (hf.Gemma3ForCausalLM, WINDOWED | TWO_ROPES | {"query_pre_attn_scalar": 20}),
    "neox": (hf.GPTNeoXForCausalLM, WIDE | {"rope_parameters": HALF}),
    "modernbert": (
        hf.ModernBertForMaskedLM,
        WIDE
        | MIXED
        | TWO_ROPES
        | {"local_attention": 6, "pad_token_id": 0, "cls_token_id": 2, "sep_token_id": 3}
        | {"norm_bias": True, "attention_bias": True, "mlp_bias": True},
    ),
}
# Checkpoints for the output heads that those lack.
NARROW = WIDE | {"hidden_size": 8, "num_hidden_layers": 2, "pad_token_id": 0}
CLASSES = NARROW | {"id2label": {0: "Bad", 1: "So-so", 2: "Good"}}
WITH_HEADS = {
    "bert-pretraining": (hf.BertForPreTraining, NARROW | {"tie_word_embeddings": False}),
    "distilbert-masked": (hf.DistilBertForMaskedLM, NARROW | {"hidden_dim": 12}),
    "roberta-masked": (hf.RobertaForMaskedLM, NARROW | {"hidden_act": "relu"}),
    "roberta-class": (hf.RobertaForSequenceClassification, CLASSES),
    "modernbert-class": (
        hf.ModernBertForSequenceClassification,
        CLASSES
        | {"cls_token_id": 2, "sep_token_id": 3, "local_attention": 6}
        | {"classifier_bias": True, "classifier_activation": "silu"},
    ),
    "gpt2-class": (hf.GPT2ForSequenceClassification, CLASSES | {"n_inner": 12}),
    "llama-class": (hf.LlamaForSequenceClassification, CLASSES),
}


def attentions(name, inputs, dtype=torch.float32):
    """For each input, weights [layers, heads, n, n] as 16-bit fractions of 1."""
    model = hf.AutoModel.from_pretrained(name, attn_implementation="eager", dtype=dtype)
    found = []
    for each in inputs:
        tensors = {key: torch.tensor([values]) for key, values in each.items()}
        with torch.no_grad(), patch("torch.nn.functional.softmax", unrounded_softmax):
            found.append(model(**tensors, output_attentions=True).attentions)
    return [(torch.cat(each).numpy() * 65535).round().astype(np.uint16) for each in found]


def read(tokenizer, text, pair):
    """Ids, and segment ids unless the model is given none or all are 0."""
    encoded = tokenizer(text, pair)
    segments = encoded.get("token_type_ids", [])
    return [encoded.input_ids, segments if any(segments) else []]


def read_chats(tokenizer):
    prompts = [chat[-1]["role"] != "assistant" for chat in CHATS]
    return [
        tokenizer.apply_chat_template(chat, add_generation_prompt=prompt, return_dict=False)
        for chat, prompt in zip(CHATS, prompts, strict=True)
    ]


def record_tokenizers(scratch):
    found = {
        "texts": {},
        "chats": {CHAT_MODEL: read_chats(hf.AutoTokenizer.from_pretrained(CHAT_MODEL))},
    }
    for number, (name, write) in enumerate(CASES.items()):
        tokenizer = hf.AutoTokenizer.from_pretrained(write(scratch / str(number)))
        found["texts"][name] = [read(tokenizer, *texts) for texts in TEXTS]
        if tokenizer.chat_template:
            found["chats"][name] = read_chats(tokenizer)
    (OUT / "tokens.json").write_text(json.dumps(found) + "\n")


def save_tiny(name, kind, settings):
    torch.manual_seed(0)
    model, folder = kind(kind.config_class(**deepcopy(settings))), OUT / name
    for key, tensor in model.named_parameters():
        gain = tensor.ndim == 1 and key.endswith("weight")
        tensor.data.normal_(1.0 if gain else 0.0, 0.3)  # so that every tensor matters
    model.to({"bfloat16": torch.bfloat16, "float16": torch.float16}.get(name.split("-")[-1]))
    model.save_pretrained(folder, max_shard_size="10KB" if "sharded" in name else "1GB")
    (folder / "generation_config.json").unlink(missing_ok=True)
    if "gamma-beta" in name:
        tensors = load_file(folder / "model.safetensors")
        old = {
            key.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): t.clone()
            for key, t in tensors.items()
        }
        save_file(old, folder / "model.safetensors")


def main(scratch):
    record_tokenizers(scratch)
    for name, recipe in (TINY | WITH_HEADS).items():
        if not (OUT / name).exists():  # baked data in other tests depends on these bytes
            save_tiny(name, *recipe)
    record_outputs(scratch)
    folders = {name: OUT / name for name in TINY}
    folders |= {name: copy_tiny(tiny, scratch / name, new) for name, (tiny, new) in CONFIGS.items()}
    arrays = {name: attentions(at, [{"input_ids": TINY_IDS}])[0] for name, at in folders.items()}

    ids, pairs = {}, {}
    for name in MODELS + TOKENIZERS_ONLY:
        tokenizer = hf.AutoTokenizer.from_pretrained(name)
        ids[name] = [tokenizer(text).input_ids for text in [SHORT, LONG, *ODD]]
        pairs[name] = read(tokenizer, *PAIR)
        if name in MODELS:
            inputs = [tokenizer(SHORT), tokenizer(LONG), tokenizer(*PAIR)]
            dtype = torch.float64 if name == PYTHIA else torch.float32
            short, long, pair = attentions(name, inputs, dtype)
            arrays[f"{name} short"] = short
            arrays[f"{name} long"] = long[-2:, :, -2]  # the last two layers, one late query
            arrays[f"{name} pair"] = pair[-1]
    encoder = "sentence-transformers/distiluse-base-multilingual-cased-v1"
    arrays["distiluse"] = sentence_transformers.SentenceTransformer(encoder).encode(
        WORDS, normalize_embeddings=True
    )
    np.savez_compressed(OUT / "values.npz", **arrays)
    inputs = {
        "made_with": {m.__name__: m.__version__ for m in (torch, hf, sentence_transformers)},
        "models": MODELS,
        "texts": [SHORT, LONG, *ODD],
        "ids": ids,
        "pair": PAIR,
        "pairs": pairs,
        "chats": CHATS,
        "words": WORDS,
        "tiny": list(TINY),
        "tiny_ids": TINY_IDS,
    }
    (OUT / "inputs.json").write_text(json.dumps(inputs) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
