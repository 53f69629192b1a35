"""A trained model, ready to read text and show its attention."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from attention_lab.faults import Fault
from attention_lab.maths.attention import Array
from attention_lab.models.families import read_family
from attention_lab.models.generation import end_tokens, generate
from attention_lab.models.hub.card import read_licence
from attention_lab.models.hub.checkpoint import Checkpoint
from attention_lab.models.hub.files import ModelFiles
from attention_lab.models.hub.repository import find_files
from attention_lab.models.network.ablation import each_head_off
from attention_lab.models.network.config import ConfigFile
from attention_lab.models.network.parameters import CheckpointParameters
from attention_lab.models.network.traces import LayerTrace
from attention_lab.models.network.transformer import Batch, Transformer
from attention_lab.models.output import OutputHead, find_output
from attention_lab.models.tokens.tokenizer import Tokenizer
from attention_lab.runs.axis import Axis
from attention_lab.runs.heads import Head


class Model:
    def __init__(self, files: ModelFiles) -> None:
        self.files, self.name, self.revision = files, files.name, files.revision
        self.family = read_family(ConfigFile(files.name, files.json("config.json")))
        self.tokenizer = Tokenizer(files)
        self.attention_layers = self.family.layers
        self.layers, self.max_positions = len(self.attention_layers), self.family.max_tokens
        first = self.attention_layers[0]
        self.heads, self.head_dim, self.causal = first.heads, first.d, first.causal

    @cached_property
    def parameters(self) -> CheckpointParameters:
        """The learned numbers. The first use fetches them."""
        return CheckpointParameters(Checkpoint(self.files), self.family)

    @cached_property
    def transformer(self) -> Transformer:
        return Transformer(self.family, self.parameters)

    @cached_property
    def _output_or_why_not(self) -> OutputHead | str:
        return find_output(self.family, self.tokenizer, lambda: self.parameters)

    @property
    def output(self) -> OutputHead | None:
        """The checkpoint's own output head, if it has one that we implement."""
        found = self._output_or_why_not
        return None if isinstance(found, str) else found

    @property
    def why_no_output(self) -> str:
        """A sentence for a fault. Empty if there is an output head."""
        found = self._output_or_why_not
        return found if isinstance(found, str) else ""

    @cached_property
    def licence(self) -> str | None:
        return read_licence(self.files)

    def keep_in_memory(self) -> None:
        """Keep the layers' parameters from one pass to the next, which makes later ones faster."""
        self.parameters.keep()

    def tokenize(self, text: str, pair: str | None = None) -> Axis:
        """A text, or a pair of texts in the model's own template, with its segment ids."""
        encoding = self.tokenizer.encode(text, pair)
        self.check(encoding.ids, self.tokenizer.segments(encoding))
        return self.tokenizer.label(encoding, text, pair)

    def chat_text(self, messages: Sequence[Mapping[str, Any]]) -> str:
        """Chat messages as the model's own template writes them."""
        from attention_lab.models.tokens.chat import render_chat

        return render_chat(self.files, self.tokenizer.settings, messages)

    def tokenize_chat(self, messages: Sequence[Mapping[str, Any]]) -> Axis:
        text = self.chat_text(messages)
        encoding = self.tokenizer.encode(text, framed=False)  # the template has framed it
        self.check(encoding.ids)
        return self.tokenizer.label(encoding, text)

    def check(self, ids: Sequence[int], segments: Sequence[int] = ()) -> None:
        """Refuse tokens that the model cannot read."""
        if len(ids) > self.max_positions:
            raise Fault(
                f'the text has {len(ids):,} tokens, but the model "{self.name}" reads at most '
                f"{self.max_positions:,}. Shorten it or split it."
            )
        if len(ids) == 0:
            raise Fault("the text is empty")
        if not 0 <= np.min(ids) <= np.max(ids) < self.family.vocabulary:
            raise Fault(f'the text has a token for which the model "{self.name}" has no vector')
        if len(segments) not in (0, len(ids)):
            raise Fault(f"the text has {len(ids):,} tokens, but {len(segments):,} segment ids")
        if self.family.segments and (unknown := set(segments) - set(range(self.family.segments))):
            raise Fault(f'the model "{self.name}" has no vector for segment {min(unknown)}')

    def _check_heads(self, heads: Collection[Head]) -> None:
        for head in heads:
            if head.layer.number not in range(self.layers) or head.number not in range(self.heads):
                raise Fault(f'the model "{self.name}" has no head {head.name}')

    def trace(
        self,
        batch: Batch,
        layers: int | None = None,
        segments: Batch | None = None,
        off: Collection[Head] = (),
        finish: bool = False,
    ) -> Iterator[list[LayerTrace]]:
        """Yield, layer by layer, what the heads computed for each sentence.

        `segments` has each sentence's `Axis.segments`. The heads in `off` give zeros.
        `finish` runs the last layer to its end, and gives each trace the residual stream.
        """
        layers = self.layers if layers is None else layers
        if not 0 <= layers <= self.layers:
            raise Fault(f'the model "{self.name}" has {self.layers} layers, not {layers}')
        segments = [()] * len(batch) if segments is None else segments
        if len(segments) != len(batch):
            raise Fault(f"there are {len(batch)} sentences, but segments for {len(segments)}")
        for ids, own in zip(batch, segments, strict=True):
            self.check(ids, own)
        self._check_heads(off)
        if len(batch) == 0:
            yield from ([] for _ in range(layers))
            return
        passes = self.transformer.trace(batch, layers, segments, off, finish)
        for layer, traces in enumerate(passes):
            if not all(np.isfinite(t.weights.sum() + t.v.sum()) for t in traces):
                raise Fault(
                    f'the model "{self.name}" gives NaN or infinity in layer {layer}. '
                    "Its weights are damaged, or its training diverged."
                )
            yield traces

    def generate(self, axis: Axis, count: int, off: Collection[Head] = ()) -> Axis:
        """The text with `count` more tokens, each the likeliest, or fewer if the model ends it.

        Any settings for sampling or against repetition in generation_config.json are not applied.
        """
        if not self.causal:
            raise Fault(f'the model "{self.name}" is an encoder, so it cannot continue a text')
        if self.output is None:
            raise Fault(self.why_no_output)
        if self.output.kind != "next":
            raise Fault(f'the model "{self.name}" is a classifier, so it cannot continue a text')
        if count < 0:
            raise Fault(f"cannot generate {count} tokens")
        self.check(axis.ids, axis.segments)
        self._check_heads(off)
        if len(axis) + count > self.max_positions:
            raise Fault(
                f"the text has {len(axis):,} tokens and {count:,} more are to be generated, but "
                f'the model "{self.name}" reads at most {self.max_positions:,}. '
                "Shorten the text or generate fewer."
            )
        ends = end_tokens(self.files, self.family)
        with self.parameters.keeping():
            ids = generate(self.transformer, self.output, axis.ids, count, ends, off)
        return self.tokenizer.extend(axis, ids)

    def each_head_off(
        self, axis: Axis, position: int, heads: Sequence[Head], off: Collection[Head] = ()
    ) -> Array:
        """[heads, e]: the last layer's output at `position`, with each head off besides `off`."""
        self.check(axis.ids, axis.segments)
        self._check_heads([*heads, *off])
        if not 0 <= position < len(axis):
            raise Fault(f"the text has {len(axis):,} tokens, so it has no position {position}")
        return each_head_off(self.transformer, axis, position, heads, off)


_loaded: dict[tuple[Path, str], Model] = {}


def load_model(
    name: str, *, revision: str | None = None, offline: bool = False, folder: Path = Path()
) -> Model:
    """The model of a Hub name, or of a local folder relative to `folder`.

    Only its config and tokenizer are fetched now, so that a limit can refuse a job cheaply.
    """
    files = find_files(name, revision, offline, folder)
    key = files.folder, files.revision
    if key not in _loaded:
        for earlier in [each for each in _loaded if each[0] == files.folder]:
            del _loaded[earlier]  # the folder has changed, and its old parameters may be in memory
        _loaded[key] = Model(files)
    _loaded[key].files = files  # weights not yet fetched follow the latest `offline`
    return _loaded[key]
