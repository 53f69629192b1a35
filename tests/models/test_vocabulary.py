"""The text of tokens that a model predicts or writes."""

import random

import pytest

from attention_lab.models import load_model
from attention_lab.models.hub.files import ModelFiles
from attention_lab.models.tokens.tokenizer import Tokenizer
from models.output_cases import REAL
from models.tokenizer_cases import CASES


def model_of(name):
    return load_model(REAL[name].model)


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        ("gpt2", "Mary", [" Mary", "Mary"]),
        ("gpt2", " Mary", [" Mary"]),
        ("gpt2", "\n", ["↵"]),
        ("gpt2", "↵", ["↵"]),
        ("gpt2", " ", ["␣"]),
        ("gpt2", "é", [" é", "é"]),
        ("gpt2", "<0xF0><0x9F>", [" <0xF0><0x9F>", "<0xF0><0x9F>"]),
        ("gpt2", "<|endoftext|>", ["<|endoftext|>"]),
        ("gpt2", "ĠMary", []),
        ("gpt2", "Mary had", []),
        ("gpt2", "", []),
        ("gpt2", "\ud800", []),
        ("bert", " PÁRIS", ["paris"]),
        ("bert", "##ing", ["##ing"]),
        ("bert", "[SEP]", ["[SEP]"]),
        ("bert", "😀", []),
        ("xlm-roberta", "de", [" de", "de"]),
        ("pythia", "   ", ["␣␣␣", "␣␣␣"]),  # an added token, and a plain one
    ],
)
def test_what_an_author_may_mean(name, text, labels):
    output = model_of(name).output
    assert [output.label(id_) for id_ in output.ids(text)] == labels


@pytest.mark.parametrize("name", ["gpt2", "smollm2", "bert", "xlm-roberta", "pythia"])
def test_labels_are_the_decoded_text_and_find_their_tokens_again(name):
    model = model_of(name)
    output, library = model.output, model.tokenizer.library
    for id_ in random.Random(0).sample(range(library.get_vocab_size()), 3000):
        label, decoded = output.label(id_), library.decode([id_], skip_special_tokens=False)
        assert label.strip()
        if decoded.strip().isalnum():
            assert label.strip() == decoded.strip()
        if label.isascii() and "U+" not in label:
            assert id_ in output.ids(label)


def test_a_spare_row_has_a_label():
    assert model_of("pythia").output.label(50300) == "<unused 50300>"


@pytest.mark.parametrize("name", ["gpt2", "smollm2", "pythia"])
@pytest.mark.parametrize(
    ("prompt", "rest"),
    [
        ("It is Z", "qxly odd, isn't it?"),
        ("She said", " 😀 and 漢字.\n\n  Señor Li has 1234 cats<|endoftext|>"),
    ],
)
def test_written_tokens_are_labelled_as_typed_ones_are(name, prompt, rest):
    model = model_of(name)
    start, whole = model.tokenize(prompt), model.tokenize(prompt + rest)
    assert model.tokenizer.extend(start, whole.ids[len(start) :]) == whole


def test_a_character_that_is_cut_short():
    model = model_of("gpt2")
    start, whole = model.tokenize("Hi"), model.tokenize("Hi 😀")
    assert model.tokenizer.extend(start, whole.ids[1:2]).labels == ["Hi", "\ufffd" * 3]


def test_written_sentencepiece_tokens(tmp_path):
    tokenizer = Tokenizer(ModelFiles("llama", "", CASES["llama"](tmp_path / "llama")))
    texts = ["the", "the cat é the"]
    start, whole = (tokenizer.label(tokenizer.encode(text), text) for text in texts)
    assert tokenizer.extend(start, whole.ids[len(start) :]) == whole
