"""Every control of the embeddings lab at 30 words, and then its heavier panels."""

from collections.abc import Iterator, Sequence

from attention_lab.labs.kinds.embeddings import split_words

from harness.actions import LAB, TURNS, changes, enter, hovers, positions, temperatures, timed
from harness.bench import COMMAND, Bench, lab_block
from harness.browser import chromium, opened
from harness.process import measure
from harness.prose import paragraphs
from harness.tables import FRAME, Table, duration, spread, typically_under

WORDS, SENTENCES = 30, 4


def run(bench: Bench) -> Iterator[Table]:
    turns = TURNS * bench.repeats
    plain = ([w for w in split_words(p) if w.isalpha()] for p in paragraphs(bench.seed))
    texts = [" ".join(words[:WORDS]) for words in plain if len(words) >= WORDS]
    baked, typed = texts[:SENTENCES], texts[SENTENCES : SENTENCES + turns]
    lab = lab_block("embeddings", sentences=baked, vocabulary="words.txt", query=3, temperature=2)
    vocabulary = "\n".join(sorted(set(" ".join(typed).lower().split())))
    site = bench.new_site({"lab.md": f"# Embeddings\n\n{lab}", "words.txt": vocabulary})
    measure(COMMAND, "build", site, online=True)

    controls: dict[str, Sequence[object]] = {
        "sentence": [*range(1, SENTENCES), 0],
        "query": positions(WORDS, turns),
        "temperature": temperatures(turns),
        "head": [*range(1, 8), 0],
        "projection": ["position", "random", "similarity"],
        "positions": [True, False],
        "scale": [False, True],
        "mask": ["causal", "self", "none"],
        "text": typed,
    }
    table = Table(
        f"The embeddings lab at {WORDS} words", ("control", "median (slowest)", "target", "result")
    )
    heavy = ("query", "temperature", "head", "positions")
    panels = Table("Its heavier panels (no targets)", ("panel", "opening it", *heavy))
    with chromium() as browser, opened(browser, site / "dist/lab.html") as tab:
        page = tab.page
        for key, values in controls.items():
            table.add(f"`{key}`", *typically_under(changes(page, key, values, turns), FRAME))
        resets = []
        for text in typed:
            page.evaluate(f"(text) => {LAB}.set({{ text, head: 5 }})", text)
            resets += timed(page, [{}], f"() => {LAB}.reset()")
        table.add("reset", *typically_under(resets, FRAME))
        table.add("hovering", *typically_under(hovers(page, turns), FRAME))
        for panel in "strips", "pipeline", "table", "inside":
            opening = enter(page, {"panel": panel})["stall"]
            times = [spread(changes(page, key, controls[key], turns)) for key in heavy]
            panels.add(f"`{panel}`", duration(opening), *times)
    yield table
    yield panels
