"""How a build with nothing baked grows from 100 to 1,000 lessons, or sentences."""

import shutil
import sys
from collections.abc import Callable, Iterator
from statistics import median

from harness.bench import MINILM, Bench, lab_block
from harness.process import WORKERS, Run, measure
from harness.prose import paragraphs, sentences
from harness.tables import Table, at_most, duration, ratio, size, untargeted, verdict

FEW, MANY = 100, 1000
FLAT = 1.25  # the most growth in memory that counts as flat
BATCHED = 10  # the fewest sentences to a pass that count as batched


def run(bench: Bench) -> Iterator[Table]:
    texts, prose = sentences(MANY, bench.seed), paragraphs(bench.seed)

    def lesson(number: int, shown: list[str]) -> str:
        body = "\n\n".join(prose[(4 * number + i) % len(prose)] for i in range(4))
        lab = lab_block("heads", model=MINILM, layers=[0, 1], sentences=shown)
        return f"# Lesson {number}\n\n{lab}\n## Reading\n\n{body}\n"

    sites: dict[str, Callable[[int], dict[str, str]]] = {
        "lessons": lambda count: {f"{i}.md": lesson(i, [texts[i]]) for i in range(count)},
        "sentences": lambda count: {"0.md": lesson(0, texts[:count])},
    }
    bench.show(texts[0], MINILM, online=True)
    note = (
        "Each lesson has a lab of one sentence; the sentences share one lab. "
        f"Builds of {MANY:,} lessons: {bench.long_repeats}."
    )
    table = Table("Growth", ("measure", f"{FEW}", f"{MANY:,}", "growth", "target", "result"), note)
    for name, files in sites.items():
        repeats = {
            FEW: bench.repeats,
            MANY: bench.long_repeats if name == "lessons" else bench.repeats,
        }
        runs = [[_build(bench, files(n)) for _ in range(repeats[n])] for n in (FEW, MANY)]
        seconds = [median(run.seconds for run, _ in group) for group in runs]
        growth = at_most(seconds[1] / seconds[0], 11, ratio)
        table.add(f"{name}: time", *map(duration, seconds), *growth)
        peaks = [median(run.peak_bytes for run, _ in group) for group in runs]
        table.add(
            f"{name}: peak memory", *map(size, peaks), *untargeted(ratio(peaks[1] / peaks[0]))
        )
        rest = [median(run.peak_bytes - page for run, page in group) for group in runs]
        growth = at_most(rest[1] / rest[0], FLAT, ratio)
        table.add(f"{name}: the same, less the largest page", *map(size, rest), *growth)
        loads, passes = ([group[0][0].report[key] for group in runs] for key in ("loads", "passes"))
        table.add(f"{name}: model loads", *map(str, loads), "", "1", verdict(loads == [1, 1]))
        target = at_most(passes[1], MANY // BATCHED, str)[1:]
        table.add(f"{name}: passes through the model", *(f"{n:,}" for n in passes), "", *target)
    yield table


def _build(bench: Bench, files: dict[str, str]) -> tuple[Run, int]:
    """A build's cost, and the bytes of its largest page."""
    site = bench.new_site(files)
    cost = measure(sys.executable, WORKERS / "counted.py", "build", site)
    largest = max(page.stat().st_size for page in site.glob("dist/*.html"))
    shutil.rmtree(site)
    return cost, largest
