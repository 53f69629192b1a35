"""Hovering, and the heavier states of a GPT-2 page: each view, a comparison, the mean."""

from collections.abc import Iterator

from harness.actions import (
    DIFFUSE,
    TURNS,
    Patch,
    changes,
    enter,
    hovers,
    positions,
    temperatures,
    usual_changes,
)
from harness.bench import GPT2, Bench
from harness.browser import chromium, opened
from harness.rivals import LAYERS
from harness.tables import Table, duration, spread

VIEWS = ("matrix", "ring", "lines", "text", "atlas")
STATES: dict[str, Patch] = {
    **{f'`view = "{view}"`': {"view": view} for view in VIEWS},
    '`view = "steps"`, last step': {"view": "steps", "step": 8},
    "two heads side by side": {"compare_head": "5.5"},
    "`words = true`": {"words": True},
    '`head = "5.mean"`': {"head": "5.mean"},
    '`head = "mean"`': {"head": "mean"},
    '`measure = "rollout"`, to layer 11': {"head": "mean", "measure": "rollout"},
}
NO_HOVER = ("atlas", "steps")  # pointing at their lead view redraws nothing


def run(bench: Bench) -> Iterator[Table]:
    table = Table(
        "Heavier states of a GPT-2 page (no targets)",
        ("state", "tokens", "entering", "longest stall", "head", "word", "temperature", "hovering"),
        "Entering lasts until the drawing has caught up, and the stall is the longest within it; "
        "both are measured once. Actions show the median, and the slowest in brackets.",
    )
    turns = TURNS // 2 * bench.repeats
    for tokens in 64, 256:
        _, file = bench.show(bench.texts(GPT2, tokens)[0], GPT2, "--head", DIFFUSE, online=True)
        with chromium() as browser:
            for label, state in STATES.items():
                with opened(browser, file) as tab:
                    page = tab.page
                    enter(page, {})
                    entry = enter(page, state)
                    cells = [duration(entry["settled"]), duration(entry["stall"])]
                    pointing = "" if state.get("view") in NO_HOVER else spread(hovers(page, turns))
                    if "head" in state:
                        word = changes(page, "query", positions(tokens, turns), turns)
                        heat = changes(page, "temperature", temperatures(turns), turns)
                        cells += ["", spread(word), spread(heat)]
                    else:
                        cells += map(spread, usual_changes(page, LAYERS, turns).values())
                table.add(label, f"{tokens}", *cells, pointing)
    yield table
