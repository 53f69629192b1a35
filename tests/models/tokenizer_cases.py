"""Small tokenizers' files, which make_reference.py reads with transformers and tests with ours."""

import json

from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers, processors

TEXTS = [
    ("The cat sat.", None),
    (" the  Café cafe\u0301 12 猫\n", None),
    ("the<new> cat <x> The <X>cat [MASK] <mask> <s>the<|endoftext|> cat", None),
    ("the cat", "The cats sat."),
    ("the cat", ""),
]
CHAT = [{"role": "user", "content": "the <cat> é"}, {"role": "assistant", "content": "sat"}]
TEMPLATE = """{{ bos_token }}
{% for message in messages %}
    {% if message.role == "system" %}{% continue %}{% endif %}
    {% generation %}{{ message | tojson }}{% endgeneration %}{{ eos_token }}
{% endfor %}
{% if add_generation_prompt and tools is none %}the{% endif %}
"""

WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] the The cat sat ##s . cafe Café café 猫 < > x"
MERGES = [("t", "h"), ("th", "e"), ("c", "a"), ("ca", "t"), ("1", "2")]


def numbered(tokens):
    return {token: i for i, token in enumerate(tokens)}


def wordpiece():
    """Cased, though transformers lowercases unless the settings say not to."""
    tokenizer = Tokenizer(models.WordPiece(numbered(WORDS.split())))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.add_special_tokens(WORDS.split()[:5])
    return tokenizer


def merging(alphabet, space, **options):
    merges = [*MERGES, (space, "the"), (space, "cat"), (space, space)]
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *alphabet, *map("".join, merges)]
    tokenizer = Tokenizer(models.BPE(numbered(tokens), merges, **options))
    tokenizer.add_special_tokens(tokens[:4])
    start = [("<s>", 0)]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", "<s> $A <s>:1 $B:1", start)
    return tokenizer


def byte_level():
    tokenizer = merging(sorted(pre_tokenizers.ByteLevel.alphabet()), "Ġ")
    steps = [pre_tokenizers.Digits(individual_digits=True), pre_tokenizers.ByteLevel()]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
    tokenizer.add_special_tokens([AddedToken("<mask>", lstrip=True)])
    return tokenizer


def sentencepiece():
    """As transformers 4 wrote Llama 2's."""
    alphabet = [*(f"<0x{byte:02X}>" for byte in range(256)), *"▁thecas12"]
    tokenizer = merging(alphabet, "▁", byte_fallback=True, unk_token="<unk>")
    steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    tokenizer.normalizer = normalizers.Sequence(steps)
    return tokenizer


def unigram():
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "▁the", "▁cat", "the", *"▁thecas."]
    tokenizer = Tokenizer(models.Unigram([(token, -1.0) for token in tokens], 3))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer


def case(model_type, make, plain=False, config=None, files=None, **settings):
    def write(folder):
        folder.mkdir(exist_ok=True)
        if plain:
            make().model.save(str(folder))
        else:
            make().save(str(folder / "tokenizer.json"))
        contents = {"config.json": {"model_type": model_type} | (config or {})} | (files or {})
        contents |= {"tokenizer_config.json": settings} if settings else {}
        for name, content in contents.items():
            text = content if isinstance(content, str) else json.dumps(content)
            (folder / name).write_text(text, "utf-8")
        return folder

    return write


ENDS = {"add_bos_token": True, "add_eos_token": True}
LLAMA = {"tokenizer_class": "LlamaTokenizer"}
AS_WRITTEN = {"tokenizer_class": "PreTrainedTokenizerFast"}
ADDED = {"added_tokens.json": {"<x>": 901, "<new>": 900}}
SPECIAL = {"special_tokens_map.json": {"additional_special_tokens": ["<X>"], "cls_token": "<new>"}}
STRIPPING = {"content": "<x>", "lstrip": True, "rstrip": True, "normalized": False}
LISTED = {"added_tokens_decoder": {"901": STRIPPING, "900": {"content": "<new>", "special": True}}}
CHATTY = LLAMA | {"chat_template": TEMPLATE}
NAMED_TEMPLATES = [{"name": "other", "template": "cat"}, {"name": "default", "template": TEMPLATE}]

CASES = {
    "absent do_lower_case": case("bert", wordpiece),
    "cased": case("bert", wordpiece, do_lower_case=False),
    "accents kept": case("bert", wordpiece, strip_accents=False, tokenize_chinese_chars=False),
    "class in config.json": case("bert", wordpiece, config=AS_WRITTEN),
    "class in both": case("bert", wordpiece, config=AS_WRITTEN, tokenizer_class="BertTokenizer"),
    "segments asked for": case(
        "bert", wordpiece, **AS_WRITTEN, model_input_names=["input_ids", "token_type_ids"]
    ),
    "distilbert class": case("distilbert", wordpiece, tokenizer_class="DistilBertTokenizerFast"),
    "electra class": case("bert", wordpiece, tokenizer_class="ElectraTokenizer"),
    "bert class for gpt2": case("gpt2", wordpiece, tokenizer_class="BertTokenizer"),
    "split special tokens": case("bert", wordpiece, split_special_tokens=True),
    "modernbert": case("modernbert", wordpiece, tokenizer_class="BertTokenizer"),
    "xlm-roberta": case("xlm-roberta", unigram),
    "xlm-roberta, no space": case("xlm-roberta", unigram, add_prefix_space=False),
    "llama, no class": case("llama", sentencepiece),
    "llama": case("llama", sentencepiece, **LLAMA, add_bos_token=False, add_eos_token=True),
    "llama, legacy": case("llama", sentencepiece, **LLAMA, legacy=True),
    "llama, no space": case("llama", sentencepiece, **LLAMA, add_prefix_space=False),
    "llama class for bytes": case("llama", byte_level, **LLAMA),
    "gpt2 class for llama": case("llama", byte_level, tokenizer_class="GPT2Tokenizer"),
    "mistral": case("mistral", sentencepiece, **LLAMA),
    "gemma": case("gemma3_text", sentencepiece, boi_token="<new>"),
    "neox": case("gpt_neox", byte_level, **ENDS),
    "qwen2": case("qwen2", byte_level, **LLAMA),
    "qwen3": case("qwen3", byte_level),
    "chat": case("llama", sentencepiece, **CHATTY),
    "chat, named templates": case("llama", sentencepiece, **LLAMA, chat_template=NAMED_TEMPLATES),
    "chat, own file": case(
        "llama", sentencepiece, files={"chat_template.jinja": f"cat{TEMPLATE}"}, **CHATTY
    ),
}
EXTRAS = {
    "bare": {},
    "add_bos_token": {"add_bos_token": True},
    "both ends": ENDS,
    "add_prefix_space": {"add_prefix_space": True},
    "additional_special_tokens": {"additional_special_tokens": ["<x>", "<new>"]},
    "extra_special_tokens": {"extra_special_tokens": {"image_token": "<x>"}},
    "token as a table": {"mask_token": STRIPPING | {"__type": "AddedToken"}},
    "added_tokens.json": {"files": ADDED},
    "special_tokens_map.json": {"files": SPECIAL | ADDED},
    "added_tokens_decoder": {"files": SPECIAL} | LISTED,
}
for model_type, make in [("bert", wordpiece), ("gpt2", byte_level), ("roberta", byte_level)]:
    for name, extra in EXTRAS.items():
        CASES[f"{model_type}, {name}"] = case(model_type, make, **extra)
        CASES[f"plain {model_type}, {name}"] = case(model_type, make, plain=True, **extra)
