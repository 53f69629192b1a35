"""What make_reference.py recorded from transformers, and how to compare with it."""

import json

import numpy as np
from scipy.special import softmax
from tokenizers import BertWordPieceTokenizer

from models.variants import REFERENCE

INPUTS = json.loads((REFERENCE / "inputs.json").read_text())
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cat", "sat", "on", "mat", "##s"]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def recorded(name):
    with np.load(REFERENCE / "values.npz") as values:
        array = values[name]
    return array / 65535 if array.dtype == np.uint16 else array


def write_tokenizer(folder):
    vocabulary = {token: i for i, token in enumerate(VOCABULARY)}
    BertWordPieceTokenizer(vocabulary).save(str(folder / "tokenizer.json"))


def weights(scores):
    return softmax(scores, axis=-1)


def all_weights(model, ids, segments=()):
    """[layers, heads, n, n]"""
    return np.stack([trace.weights for (trace,) in model.trace([ids], segments=[segments])])
