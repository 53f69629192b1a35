"""The `exercise` block: predict the word that a query attends to, then see the computed answer."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from attention_lab.faults import Fault, suggest
from attention_lab.labs import Lab, Table
from attention_lab.labs.options import Options
from attention_lab.labs.states.patches import read_state
from attention_lab.site.markdown.convert import convert
from attention_lab.site.markdown.lesson import Lesson
from attention_lab.site.markdown.quotes import lab_link
from attention_lab.site.sources.fences import Fence, Scan
from attention_lab.site.theme.strings import percent

OWN = ("lab", "question", "explanation", "choices")  # every other option is the lab's state
BARS = 4

RenderBlocks = Callable[[list[Fence], Lesson], list[str]]


def render(fence: Fence, lesson: Lesson, render_blocks: RenderBlocks) -> str:
    options = Options.parse(fence.body)
    question = _passage("question", options, fence, lesson, render_blocks)
    explanation = _passage("explanation", options, fence, lesson, render_blocks)
    lab = _lab(options, lesson)
    patch = _patch(options, lab)
    table = lab.table(patch)
    if table.query is None:
        raise Fault('an exercise needs a query. Add a line such as query = "it".')
    answer = table.strongest()
    choices = _choices(options, table, answer)
    options.faults.raise_any()
    lesson.exercises += 1
    lesson.needs.styles.append("exercise.css")
    weights = table.weights[table.query]
    # The bars include the query itself and special tokens, which may well outweigh the answer.
    strongest = sorted(range(len(weights)), key=lambda key: -weights[key])
    shown = [key for key in strongest if key in strongest[:BARS] or key == answer]
    return lesson.project.theme.render(
        "exercise.html",
        t=lesson.strings,
        name=f"exercise:{lesson.exercises}",
        question=question,
        explanation=explanation,
        tokens=[token.strip() for token in table.keys],
        special=table.special,
        query=table.own_key,
        query_word=table.queries[table.query].strip(),
        choices=choices,
        ranked=table.ranking(),
        answer=answer,
        bars=[
            (key, float(weights[key]), percent(weights[key], lesson.all_strings)) for key in shown
        ],
        weight=percent(weights[answer], lesson.all_strings),
        link=lab_link(lab, patch, reset=True),
    )


def _passage(
    key: str, options: Options, fence: Fence, lesson: Lesson, render_blocks: RenderBlocks
) -> Markup:
    """An option whose text is Markdown."""
    text = options.get(key, str, "")
    if not text:
        return Markup()
    start = options.line(key) or 1
    if any(ord(c) < 32 and c != "\n" and c not in fence.body for c in text):
        options.fault(f"TOML took a backslash in \"{key}\" for an escape. Use '''…''' quotes.", key)
        return Markup()
    start += fence.body.split("\n")[start - 1].endswith(('"""', "'''")) and "\n" in text
    scan = Scan(list(enumerate(text.split("\n"), fence.line + start)))
    with lesson.at():
        scan.faults.raise_any()
    lesson.prose += scan.prose
    for inner in scan.fences:
        if inner.kind in ("lab", "exercise", "lessons"):
            raise Fault(
                f"move this {inner.kind} out of the exercise.", line=inner.line - fence.line
            )
    return Markup(convert(scan.text, lesson, render_blocks(scan.fences, lesson), whole=False))


def _lab(options: Options, lesson: Lesson) -> Lab:
    labs = list(lesson.labs.values())
    if "lab" not in options.data and len(labs) + len(lesson.failed) == 1:
        return lesson.lab(labs[0].id if labs else next(iter(lesson.failed)))
    if "lab" not in options.data:
        raise Fault('say which lab of this lesson the exercise is about, with lab = "its id".')
    try:
        return lesson.lab(str(options.data["lab"]))
    except Fault as fault:
        line = options.line("lab")
        placed = [problem._replace(line=line) for problem in fault.problems]
        raise Fault.of([*options.faults.problems, *placed]) from None


def _patch(options: Options, lab: Lab) -> dict[str, Any]:
    """The state options, once they are known to be valid."""
    options.allow([*OWN, *lab.source.rules], "an exercise")
    read_state(lab.source, options, lab.opening)
    options.faults.raise_any()
    return {key: options.data[key] for key in lab.source.rules if key in options.data}


def _choices(options: Options, table: Table, answer: int) -> list[int]:
    """The keys that the reader may pick: the author's words, or else all that are ranked."""
    ranked, words = sorted(table.ranking()), options.texts("choices", or_one=True)
    labels = {key: table.keys[key].strip().casefold() for key in ranked}
    for word in words:
        if word.casefold() not in labels.values():
            advice = suggest(word, dict.fromkeys(labels.values()))
            options.fault(f'"{word}" is not a key to choose. {advice}', "choices")
    wanted = [word.casefold() for word in words]
    choices = [key for key in ranked if not words or labels[key] in wanted]
    if answer not in choices:
        options.fault(f'the answer, "{labels[answer]}", is not among the choices.', "choices")
    return choices
