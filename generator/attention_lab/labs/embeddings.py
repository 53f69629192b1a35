"""The embeddings lab: untrained heads over an encoder's real word vectors."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from attention_lab import models
from attention_lab.faults import Fault
from attention_lab.labs.lab import Lab, layer_data
from attention_lab.labs.lexicon import Lexicon, split_words
from attention_lab.labs.options import Options, written
from attention_lab.labs.packing import chunked, pack_floats, to_base64
from attention_lab.labs.state import State, choice_rule, common_rules, flag_rule, index_rule
from attention_lab.labs.units import Tokens, whole_words
from attention_lab.maths.attention import Array, dot_scores
from attention_lab.maths.synthetic import HEAD_WIDTH, HEADS, layer_input, queries_and_keys

MAX_WORDS, MAX_VOCABULARY = 128, 100_000
PANELS = ("strips", "pipeline")
PROJECTIONS = ("similarity", "position", "random")


class EmbeddingsLab(Lab):
    kind = "embeddings"
    own_options = (
        "sentences",
        "sentences_file",
        "encoder",
        "vocabulary",
        "positions",
        "projection",
    )
    modules = ("kinds/embeddings.js",)
    typing = True

    def load(self, options: Options) -> None:
        known = len(options.faults.problems)
        self.sentences = options.sentences(self.context)
        words = []
        for index, sentence in enumerate(self.sentences):
            words += (found := split_words(sentence))
            if not 0 < len(found) <= MAX_WORDS:
                options.fault(
                    f"{written(sentence)} has {len(found)} words; it needs from 1 to {MAX_WORDS}.",
                    *options.sentence_place(index),
                )
        vocabulary = self._read_vocabulary(options)
        encoder = options.get("encoder", str, models.DEFAULT_ENCODER)
        if len(options.faults.problems) > known:
            return
        with options.at("encoder"):
            self.lexicon = Lexicon(self.context.encoder or encoder, words, vocabulary, self.context)
            self.chunks = self.add_blobs(chunked(to_base64(self.lexicon.packed_vocabulary)))
            self.credit = ("credit_embeddings", {"model": self.lexicon.record["model"]})
            self.rules = {
                **common_rules(len(self.sentences), index_rule(HEADS), "ring", panels=PANELS),
                "positions": flag_rule(False),
                "projection": choice_rule(PROJECTIONS, "similarity"),
            }
            self.rules["panel"]["default"] = "row"

    def _read_vocabulary(self, options: Options) -> list[str]:
        entries = options.file_entries("vocabulary", self.context)
        if len(entries) > MAX_VOCABULARY:
            message = f"the vocabulary has {len(entries):,} words; the limit is {MAX_VOCABULARY:,}."
            options.fault(message, "vocabulary")
            return []
        split = [[entry] if entry.isalnum() else split_words(entry) for entry in entries]
        for entry, words in zip(entries, split, strict=True):
            if len(words) > 1:
                message = f"the vocabulary has the line {written(entry)}; give one word a line."
                options.fault(message, "vocabulary")
                return []
        return [word for words in split for word in words]

    def honour(self, state: State, patch: Mapping[str, Any]) -> None:
        if not state["text"]:
            return
        words = split_words(state["text"])
        if not 0 < len(words) <= MAX_WORDS:
            raise Fault(f"text has {len(words)} words; it needs from 1 to {MAX_WORDS}.")
        if not any(word in self.lexicon for word in words):
            raise Fault("none of the text's words is in this lab's sentences or vocabulary.")

    def tokens(self, state: State) -> Tokens:
        words = split_words(state["text"] or self.sentences[state["sentence"]])
        return whole_words([word for word in words if word in self.lexicon])

    def scores(self, state: State) -> Array:
        embeddings = np.stack([self.lexicon.vector(word) for word in self.tokens(state)["labels"]])
        x = layer_input(embeddings, state["positions"])
        return dot_scores(*queries_and_keys(x, state["projection"], state["head"]), state["scale"])

    def data(self) -> dict[str, Any]:
        tables = (self.table({"sentence": index}) for index in range(len(self.sentences)))
        return {
            "layers": [layer_data(None, HEADS, HEAD_WIDTH)],
            "sentences": self.sentences,
            "tables": [table.weights.round(5).tolist() for table in tables],
            "words": self.lexicon.words,
            "vectors": pack_floats(self.lexicon.vectors),
            "vocabulary": {"words": " ".join(self.lexicon.vocabulary), "chunks": self.chunks},
            "maxWords": MAX_WORDS,
        }
