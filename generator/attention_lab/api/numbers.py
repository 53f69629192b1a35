"""`run` and `head_scores`: a model's numbers, with no page."""

import os
from collections.abc import Iterable, Sequence

from attention_lab.api.arguments import lab_options, model_name, sentences_of
from attention_lab.api.result import Result, scores_by_pattern
from attention_lab.api.show import Chat
from attention_lab.api.single import exact_runs
from attention_lab.faults import Fault
from attention_lab.labs.sentences import read_prompt
from attention_lab.maths.attention import Array


def run(
    text: str | Chat,
    model: str | os.PathLike[str],
    *,
    pair: str | None = None,
    generate: int = 0,
    off: str | Iterable[str] = (),
    layers: str | Iterable[int] | None = None,
    revision: str | None = None,
    offline: bool = False,
) -> Result:
    """Run `model` on a text, a pair of texts or a list of chat messages, exactly as given.

    `generate` adds that many tokens, greedily. `off` names heads to switch off, as ["9.6", "9.9"].
    """
    sentences = sentences_of(text, pair)
    if len(sentences) != 1:
        raise Fault(
            f"run takes one text or chat, not a list of {len(sentences)}. For two as one input, "
            "give the second as pair=. For several, call it on each, or use show or head_scores."
        )
    given = {"model": model_name(model), "revision": revision, "layers": layers}
    options = lab_options(given | {"generate": generate, "off": off})
    runs = exact_runs(options, [read_prompt(sentences[0])], offline)
    [only] = runs
    return Result(runs.model, runs.prompts[0], only, {**options.data, "offline": offline})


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
    options = lab_options({"model": model_name(model), "revision": revision, "layers": layers})
    prompts = list(map(read_prompt, sentences))
    return scores_by_pattern(exact_runs(options, prompts, offline, keep=("patterns",)))
