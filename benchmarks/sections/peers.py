"""Us and the peers in turn: from a text and GPT-2's name to a page that a reader works."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from harness.actions import Unchanged, errors, overhead
from harness.bench import GPT2, SIZES, Bench
from harness.browser import NotDrawn, blank_page, chromium, opened
from harness.process import WORKERS, Run, measure
from harness.rivals import INSPECTUS, OURS, TOOLS, interactions, picture
from harness.tables import FRAME, Table, Unit, at_most, duration, ratio, size, small, verdict

PAGE_BYTES = {10: 0.2e6, 64: 0.85e6, 256: 10e6}
DRAWN_LEAD = {10: 1, 64: 2, 256: 4}
LEAST_NET = 0.001  # seconds: a time net of the blank page can be lost in the noise
SLOW = 8  # seconds: a page that takes longer to draw is opened only once


@dataclass
class Figures:
    """One tool at one size."""

    samples: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    pages: list[Path] = field(default_factory=list)
    problem: str = ""  # why the browser's figures are missing

    def cell(self, name: str, unit: Unit) -> str:
        if self.samples[name]:
            return unit(median(self.samples[name]))
        return "" if name == "temperature" else self.problem


Results = dict[int, dict[str, Figures]]


def run(bench: Bench) -> Iterator[Table]:
    texts = {tokens: bench.texts(GPT2, tokens) for tokens in SIZES}
    references = {tokens: bench.reference(texts[tokens][0], GPT2) for tokens in SIZES}
    bench.show(texts[10][0], GPT2, online=True)
    results = {tokens: {tool: Figures() for tool in TOOLS} for tokens in SIZES}
    for tokens in SIZES:
        for text in texts[tokens]:
            for tool, figures in results[tokens].items():
                cost, page = _make_page(bench, tool, text)
                figures.pages.append(page)
                figures.samples["time"].append(cost.seconds)
                figures.samples["memory"].append(cost.peak_bytes)
                figures.samples["page"].append(page.stat().st_size)

    accuracy = Table("Weights against transformers", ("tokens", "worst error", "target", "result"))
    with chromium() as browser:
        blank = blank_page(browser, bench.folder(), bench.repeats)
        for tokens in SIZES:
            for repeat in range(bench.repeats):
                for tool, figures in results[tokens].items():
                    _read_page(browser, tool, tokens, figures, repeat, blank)
            with opened(browser, results[tokens][OURS].pages[0]) as tab:
                worst = float(errors(tab.page, references[tokens]).max())
                floor = median(overhead(tab.page))
            accuracy.add(f"{tokens}", *at_most(worst, 1e-3, small))
    yield _table(results, blank, floor)
    yield accuracy


def _make_page(bench: Bench, tool: str, text: str) -> tuple[Run, Path]:
    if tool == OURS:
        return bench.show(text, GPT2)
    source = bench.file(text)
    page = source.with_suffix(".html")
    return measure(bench.peers, WORKERS / "peer_page.py", tool, GPT2, source, page), page


def _read_page(
    browser: Browser, tool: str, tokens: int, figures: Figures, repeat: int, blank: float
) -> None:
    if figures.problem or max(figures.samples["drawn"], default=0) > SLOW:
        return
    try:
        with opened(browser, figures.pages[repeat], picture(tool, tokens)) as tab:
            figures.samples["drawn"].append(max(tab.drawn() - blank, LEAST_NET))
            for action, times in interactions(tool, tab.page).items():
                figures.samples[action] += times
    except (NotDrawn, Unchanged) as error:
        if tool in (OURS, INSPECTUS):  # the targets need both
            raise
        figures.problem = str(error) if isinstance(error, NotDrawn) else "not measurable"


def _table(results: Results, blank: float, floor: float) -> Table:
    columns = ("measure", "tokens", *TOOLS, "lead over inspectus", "target", "result")
    note = (
        f"First drawn is net of a blank page, which took {duration(blank)}, "
        f"and is at least {duration(LEAST_NET)}. "
        f"Changes include the {duration(floor)} that an action takes when it draws nothing. "
        f"A page that takes over {SLOW} s to draw is opened once. No peer has a temperature."
    )
    table = Table("GPT-2, all 144 heads, against the peers", columns, note)

    def rows(
        label: str, name: str, unit: Unit, judge: Callable[[int, list[float], float], list[str]]
    ) -> None:
        for tokens, tools in results.items():
            ours, theirs = tools[OURS].samples[name], tools[INSPECTUS].samples[name]
            lead = median(theirs) / median(ours) if theirs else 0
            cells = [tools[tool].cell(name, unit) for tool in TOOLS]
            table.add(
                label, f"{tokens}", *cells, ratio(lead) if lead else "", *judge(tokens, ours, lead)
            )

    def ahead(lead: float, wanted: int) -> list[str]:
        return [f"≥ {wanted}×", verdict(lead >= wanted)]

    def within_frame(tokens: int, ours: list[float], lead: float) -> list[str]:
        return [f"< {duration(FRAME)}", verdict(median(ours) < FRAME)]

    rows("whole process", "time", duration, lambda n, ours, lead: ahead(lead, 5))
    rows("peak memory", "memory", size, lambda n, ours, lead: ahead(lead, 2))
    rows("page", "page", size, lambda n, ours, lead: at_most(max(ours), PAGE_BYTES[n], size)[1:])
    rows("first drawn", "drawn", duration, lambda n, ours, lead: ahead(lead, DRAWN_LEAD[n]))
    for action in "head", "word", "temperature":
        rows(f"change of {action}", action, duration, within_frame)
    return table
