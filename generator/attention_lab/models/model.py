"""A trained model, ready to read text and show its attention."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from attention_lab.faults import Fault
from attention_lab.models.checkpoint import Checkpoint
from attention_lab.models.config import read_config
from attention_lab.models.hub import find_source
from attention_lab.models.sources import Source
from attention_lab.models.tokenizer import Tokenizer
from attention_lab.models.transformer import Batch, LayerTrace, Transformer
from attention_lab.models.weights import CheckpointWeights
from attention_lab.runs.axis import Axis
from attention_lab.runs.layers import Layer


class Model:
    def __init__(self, source: Source) -> None:
        self.source, self.name, self.revision = source, source.name, source.revision
        self.config = config = read_config(source.name, source.json("config.json"))
        self.family, self.causal = config.family.name, config.family.causal
        self.layers, self.heads, self.head_dim = config.layers, config.heads, config.head_dim
        self.max_positions = config.max_tokens
        self.tokenizer = Tokenizer(source, self.family)

    @cached_property
    def transformer(self) -> Transformer:
        """The forward pass. The first use fetches the weights."""
        return Transformer(self.config, CheckpointWeights(Checkpoint(self.source), self.config))

    @cached_property
    def licence(self) -> str | None:
        """What the front matter of the model card says, if the card is on disk."""
        import yaml

        if not self.source.has("README.md"):
            return None
        card = self.source.path("README.md").read_text("utf-8-sig", errors="replace")
        front = re.match(r"\s*---\n(.*?)\n---", card, re.DOTALL)
        # Only these keys are parsed: some cards carry thousands of lines of benchmark results.
        lines = re.findall(r"^license(?:_name)?:.*(?:\n *- .*)*", front[1] if front else "", re.M)
        try:
            found = yaml.load("\n".join(lines), yaml.BaseLoader)
        except yaml.YAMLError:
            return None
        licence = isinstance(found, dict) and (found.get("license_name") or found.get("license"))
        return (
            ", ".join(map(str, licence if isinstance(licence, list) else [licence or ""])) or None
        )

    @property
    def attention_layers(self) -> list[Layer]:
        shape = self.heads, self.config.key_heads, self.head_dim
        return [Layer(number, *shape, self.causal) for number in range(self.layers)]

    def tokenize(self, text: str) -> Axis:
        encoding = self.tokenizer.encode(text)
        self.check(encoding.ids)
        return self.tokenizer.label(text, encoding)

    def check(self, ids: Sequence[int]) -> None:
        """Refuse tokens that the model cannot read."""
        if len(ids) > self.max_positions:
            raise Fault(
                f'the text has {len(ids):,} tokens, but the model "{self.name}" reads at most '
                f"{self.max_positions:,}. Shorten it or split it."
            )
        if len(ids) == 0:
            raise Fault("the text is empty")
        if not 0 <= np.min(ids) <= np.max(ids) < self.config.vocabulary:
            raise Fault(f'the text has a token for which the model "{self.name}" has no vector')

    def trace(self, batch: Batch, layers: int | None = None) -> Iterator[list[LayerTrace]]:
        """Yield, layer by layer, what the heads computed for each sentence."""
        layers = self.layers if layers is None else layers
        if not 0 <= layers <= self.layers:
            raise Fault(f'the model "{self.name}" has {self.layers} layers, not {layers}')
        for ids in batch:
            self.check(ids)
        if len(batch) == 0:
            yield from ([] for _ in range(layers))
            return
        for layer, traces in enumerate(self.transformer.trace(batch, layers)):
            if not all(np.isfinite(t.scores).all() and np.isfinite(t.v).all() for t in traces):
                raise Fault(
                    f'the model "{self.name}" gives NaN or infinity in layer {layer}. '
                    "Its weights are damaged, or its training diverged."
                )
            yield traces


_loaded: dict[tuple[Path, str], Model] = {}


def load_model(
    name: str, *, revision: str | None = None, offline: bool = False, folder: Path = Path()
) -> Model:
    """The model of a Hub name, or of a local folder relative to `folder`.

    Only its config and tokenizer are fetched now, so that a limit can refuse a job cheaply.
    """
    source = find_source(name, revision, offline, folder)
    key = source.folder, source.revision
    if key not in _loaded:
        _loaded[key] = Model(source)
    _loaded[key].source = source  # weights not yet fetched follow the latest `offline`
    return _loaded[key]
