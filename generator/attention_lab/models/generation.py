"""Continuing a text greedily: each new token is the likeliest one."""

from collections.abc import Collection, Sequence

from attention_lab.models.hub.files import ModelFiles
from attention_lab.models.network.cache import Decoder
from attention_lab.models.network.config import ConfigFile
from attention_lab.models.network.family import Family
from attention_lab.models.network.transformer import Transformer
from attention_lab.models.output import OutputHead
from attention_lab.runs.heads import Head

SETTINGS = "generation_config.json"


def generate(
    transformer: Transformer,
    output: OutputHead,
    prompt: Sequence[int],
    count: int,
    ends: Collection[int],
    off: Collection[Head],
) -> list[int]:
    """Up to `count` new tokens. One of `ends` is the last."""
    decoder = Decoder(transformer, prompt, off)
    written: list[int] = []
    for _ in range(count):
        if written:
            decoder.append(written[-1])
        written.append(int(output.logits(decoder.last).argmax()))
        if written[-1] in ends:
            break
    return written


def end_tokens(files: ModelFiles, family: Family) -> list[int]:
    """The tokens that end a text. As in transformers, a generation config replaces the model's."""
    config = family.config
    if files.fetch(SETTINGS):
        config = ConfigFile(files.name, files.json(SETTINGS))
    if "eos_token_id" not in config:
        return []
    given = config.values["eos_token_id"]
    ends = given if isinstance(given, list) else [given]
    if any(type(each) is not int for each in ends):
        raise config.unsupported("eos_token_id")
    return ends
