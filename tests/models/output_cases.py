"""The models and texts on which outputs are recorded. A head is (layer, number)."""

from typing import NamedTuple


class Case(NamedTuple):
    model: str
    text: str
    off: tuple = ((1, 0), (3, 2))
    value_head: tuple = (2, 1)
    effects: bool = False


MARY = "When Mary and John went to the store, John gave a drink to"
REAL = {
    "gpt2": Case("openai-community/gpt2", MARY, ((9, 6), (9, 9), (10, 0)), (9, 9), effects=True),
    "bert": Case(
        "google-bert/bert-base-uncased",
        "The capital of France is [MASK].",
        ((2, 0), (8, 10), (9, 6)),
        (8, 10),
        effects=True,
    ),
    "smollm2": Case(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        MARY,
        ((20, 0), (23, 5), (28, 1)),
        (20, 4),
        effects=True,
    ),
    "sst2": Case(
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
        "The plot is thin, the acting is decent.",
        effects=True,
    ),
    "roberta": Case("FacebookAI/roberta-base", "The <mask> sat on the mat."),
    "xlm-roberta": Case("FacebookAI/xlm-roberta-base", "La capitale de la France est <mask>."),
    "modernbert": Case("answerdotai/ModernBERT-base", "The [MASK] sat on the mat."),
    "pythia": Case("EleutherAI/pythia-70m", MARY),
}
TOP = 20
GENERATED = 12  # tokens
DIMENSIONS = 6  # how many of a long vector's are recorded, beside its length
SAMPLING = [(0.7, 5, 1.0), (1.5, 0, 0.9), (2.0, 0, 1.0), (0.8, 40, 0.7)]  # temperature, k, p
VECTORS = ("inputs", "attention_update", "mlp_update", "outputs")

SMALL_IDS = [2, 9, 30, 1, 17, 4, 5, 22, 0]  # 4 is [MASK], and 0 pads
SMALL_OFF = ((0, 1), (1, 0))
# name -> a small checkpoint, changes to its config, and the position that its output head reads
SMALL = {
    "bert masked": ("bert-gamma-beta", {}, 5),
    "bert pre-training, untied": ("bert-pretraining", {}, 5),
    "bert class": ("bert-sharded", {}, 0),
    "distilbert masked": ("distilbert-masked", {}, 5),
    "roberta masked": ("roberta-masked", {}, 5),
    "roberta class": ("roberta-class", {}, 0),
    "modernbert masked": ("modernbert", {}, 5),
    "modernbert class": ("modernbert-class", {}, 0),
    "gpt2 next": ("gpt2-float16", {}, 8),
    "gpt2 class": ("gpt2-class", {}, 7),
    "gpt2 class, no padding": ("gpt2-class", {"pad_token_id": None}, 8),
    "llama class": ("llama-class", {}, 7),
    "llama next": ("llama-bfloat16", {}, 8),
    "mistral next, window": ("mistral", {"sliding_window": 4}, 8),
    "qwen2 next": ("qwen2", {}, 8),
    "qwen2 next, tied in name only": ("qwen2", {"tie_word_embeddings": True}, 8),
    "qwen3 next": ("qwen3", {}, 8),
    "gemma3 next": ("gemma3", {}, 8),
    "gemma3 next, capped": ("gemma3", {"final_logit_softcapping": 1.5}, 8),
    "neox next": ("neox", {}, 8),
    "neox next, in series": ("neox", {"use_parallel_residual": False}, 8),
    "neox next, several ends": ("neox", {"eos_token_id": list(range(0, 32, 3))}, 8),
}
