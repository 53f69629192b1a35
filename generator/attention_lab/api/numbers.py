"""`run` and `head_scores`: a model's numbers, handed to Python unrounded."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from attention_lab.api.arguments import lab_options, model_name, sentences_of
from attention_lab.api.exports.formats import format_for
from attention_lab.api.page import Page
from attention_lab.api.show import Chat, show_runs
from attention_lab.api.single import run_prompts, supplied_lab
from attention_lab.faults import Fault
from attention_lab.labs import Context, Lab
from attention_lab.labs.baking.tracing import ModelOptions
from attention_lab.labs.options import Options
from attention_lab.labs.sentences import read_prompt
from attention_lab.maths.attention import Array
from attention_lab.maths.patterns import PATTERNS
from attention_lab.runs.archive import write_archive
from attention_lab.runs.layers import TEXT
from attention_lab.runs.measures import mean_where_known
from attention_lab.runs.run import Origin, Run
from attention_lab.site.output.atomic import write_whole


class Result:
    """What a model computed on one input."""

    def __init__(self, run: Run, origin: Origin) -> None:
        self._run, self._origin = run, origin
        self.tokens: list[str] = list(run.axes[TEXT].labels)
        self.ids: list[int] = list(run.axes[TEXT].ids)
        self.layers = [layer.number for layer in run.layers]

    @cached_property
    def attention(self) -> Array:
        """The model's own weights: [layers, heads, queries, keys]."""
        return np.stack([self._run.weights(layer) for layer in self._run.layers])

    def weights(self, head: str | None = None, **state: Any) -> Array:
        """The matrix that a page shows in this state, such as `head="6.mean", words=True`."""
        return self._lab.table(lab_options({"head": head, **state}).data).weights

    def labels(self, **state: Any) -> list[str]:
        """The labels of the rows and columns of `weights(**state)`."""
        return self._lab.table(lab_options(state).data).queries

    def head_scores(self) -> dict[str, Array]:
        """The head finder's scores, [layers, heads], by pattern; NaN where one cannot show."""
        return _by_pattern([self._run])

    def show(self, **options: Any) -> Page:
        """A page of this run. It takes the options of `show`, but for the model's and `typing`."""
        return show_runs([self._run], self._origin, **options)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """As `show().save(path)`, but an .npz may be of a run that is too large for a page."""
        if format_for(Path(path)) != ".npz":
            return self.show().save(path)
        write_whole(Path(path), write_archive([self._run], self._origin))
        return Path(path)

    @cached_property
    def _lab(self) -> Lab:
        context = Context(max_page_bytes=sys.maxsize)  # since no page is made
        return supplied_lab([self._run], self._origin, Options({"detail": "all"}), context)

    def __repr__(self) -> str:
        size = f"{len(self.tokens)} tokens, {len(self.layers)} layers"
        return f"<Result of {self._origin.model}: {size}>"


def run(
    text: str | Chat,
    model: str | os.PathLike[str],
    *,
    pair: str | None = None,
    layers: str | Iterable[int] | None = None,
    revision: str | None = None,
    offline: bool = False,
) -> Result:
    """Run `model` on a text, a pair of texts or a list of chat messages, exactly as given."""
    sentences = sentences_of(text, pair)
    if len(sentences) != 1:
        raise Fault(
            f"run takes one text or chat, not a list of {len(sentences)}. For two as one input, "
            "give the second as pair=. For several, call it on each, or use show or head_scores."
        )
    options = {"model": model_name(model), "revision": revision, "layers": layers}
    runs, origin = _runs(sentences, options, offline, keep=("q", "k", "v", "patterns"))
    [only] = runs
    return Result(only, origin)


def head_scores(
    texts: Iterable[str | Sequence[str] | Chat],
    model: str | os.PathLike[str],
    *,
    layers: str | Iterable[int] | None = None,
    revision: str | None = None,
    offline: bool = False,
) -> dict[str, Array]:
    """The head finder's scores over many texts: [layers, heads], by pattern.

    Each is the mean over the texts in which the pattern can show, or NaN if it can in none.
    """
    if not (sentences := sentences_of(texts, None)):
        raise Fault("there are no texts to score the heads on.")
    options = {"model": model_name(model), "revision": revision, "layers": layers}
    runs, _ = _runs(sentences, options, offline, keep=("patterns",))
    return _by_pattern(runs)


def _runs(
    sentences: list[Any], options: dict[str, Any], offline: bool, keep: Collection[str]
) -> tuple[Iterator[Run], Origin]:
    prompts = list(map(read_prompt, sentences))
    with lab_options(options).step() as step:
        model = ModelOptions.read(step, Context())
    return run_prompts(model, prompts, offline, keep)


def _by_pattern(runs: Iterable[Run]) -> dict[str, Array]:
    each = (np.stack([run.patterns(layer) for layer in run.layers]) for run in runs)
    scores = mean_where_known(each)  # [layers, heads, patterns]
    return {name: scores[..., index] for index, name in enumerate(PATTERNS)}
