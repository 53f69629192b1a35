"""What it costs to show what GPT-2 says: the prediction, every head's effect, and working them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import numpy as np

from harness.actions import DIFFUSE, LAB, TURNS, Patch, changes, enter, temperatures
from harness.bench import GPT2, Bench
from harness.browser import chromium, opened
from harness.process import WORKERS, measure
from harness.rivals import HEADS, LAYERS
from harness.tables import (
    FRAME,
    Table,
    at_most,
    duration,
    ratio,
    size,
    small,
    typically_under,
    untargeted,
)

EFFECT_TOKENS, WORKED_TOKENS, GENERATED = 15, 64, 16
MOST_GROWTH = 40e3  # bytes that a prediction may add to a page of 10 tokens


def run(bench: Bench) -> Iterator[Table]:
    table = Table("Predictions and heads off, with GPT-2")
    [short] = bench.texts(GPT2, 10, 1)
    pages = [bench.show(short, GPT2, "--predict", on, online=True)[1] for on in ("true", "false")]
    growth = pages[0].stat().st_size - pages[1].stat().st_size
    table.add(
        "what the prediction adds to a page of 10 tokens", *at_most(growth, MOST_GROWTH, size)
    )
    _effects(bench, table)
    _controls(bench, table)
    yield table


def _effects(bench: Bench, table: Table) -> None:
    ours, theirs = [], []
    for text in bench.texts(GPT2, EFFECT_TOKENS):
        cost, page = bench.show(text, GPT2, "--effects")
        source = bench.file(text)
        reference = source.with_suffix(".npy")
        theirs.append(measure(bench.peers, WORKERS / "ablate.py", GPT2, source, reference).seconds)
        ours.append(cost.seconds)
    work = f"all {LAYERS * HEADS} effects on {EFFECT_TOKENS} tokens, whole process"
    table.add(work, *untargeted(duration(median(ours))))
    table.add("the same with `transformers` and hooks", *untargeted(duration(median(theirs))))
    table.add("our share of that time", *at_most(median(ours) / median(theirs), 0.5, ratio))

    read = f"""async (names) => {{
        const [{{ label }}] = {LAB}.predictions();
        const found = [];
        for (const off of names) {{
            await {LAB}.set({{ off }});
            found.push({LAB}.predictions().find((each) => each.label === label)?.probability);
        }}
        return found;
    }}"""
    names = [f"{layer}.{head}" for layer, head in np.ndindex(LAYERS, HEADS)]
    with chromium() as browser, opened(browser, page) as tab:
        enter(tab.page, {})
        shown = np.array(tab.page.evaluate(read, names), float)  # NaN if it left the first five
    worst = float(np.nanmax(np.abs(shown - np.load(reference).ravel())))
    table.add("their worst error, read from the page", *at_most(worst, 1e-3, small))


def _controls(bench: Bench, table: Table) -> None:
    turns, [text] = TURNS * bench.repeats, bench.texts(GPT2, WORKED_TOKENS, 1)
    _, switching = bench.show(text, GPT2, "--head", DIFFUSE, "--off", "0.1,0.2")
    _, generating = bench.show(text, GPT2, "--head", DIFFUSE, "--generate", f"{GENERATED}")
    heads = [f"{layer}.{layer}" for layer in range(LAYERS)]
    actions: list[tuple[str, Path, Patch, str, Sequence[object]]] = [
        ("`sampling_temperature`", switching, {}, "sampling_temperature", temperatures(turns)),
        ("`off`", switching, {"head": "5.5"}, "off", ["", "0.1,0.2"]),
        ('`head`, with `measure = "value"`', switching, {"measure": "value"}, "head", heads),
        (
            "`head`, with `difference`",
            switching,
            {"compare_head": "5.4", "difference": True},
            "head",
            heads,
        ),
        ('`head`, with `view = "flow"`', switching, {"view": "flow"}, "head", heads),
        ("`generated`", generating, {}, "generated", range(GENERATED)),
    ]
    with chromium() as browser:
        for label, page, state, key, values in actions:
            with opened(browser, page) as tab:
                enter(tab.page, state)
                times = changes(tab.page, key, values, turns)
            table.add(f"{label}, at {WORKED_TOKENS} tokens", *typically_under(times, FRAME))
