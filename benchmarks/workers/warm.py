"""warm.py TOOL MODEL TEXTS_JSON: seconds per text in a process that has already made two pages."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from time import perf_counter
from typing import Any

from tools import PAGES, load

WARM_UP = 2  # `show` brings the weights into memory on its second call
SHOW_OPTIONS: dict[str, dict[str, Any]] = {"predicting": {}, "text": {"predict": False}}

tool, model, source = sys.argv[1:]
texts = json.loads(Path(source).read_text("utf-8"))
times = defaultdict(list)

if tool == "show":  # runs without torch, whose threads would compete with numpy's
    from attention_lab import show

    for text in [*texts[:WARM_UP], *texts]:
        for work, options in SHOW_OPTIONS.items():
            start = perf_counter()
            html = show(text, model, **options).html
            times[work].append(perf_counter() - start)
else:
    attend = load(model)
    for text in [*texts[:WARM_UP], *texts]:
        start = perf_counter()
        attentions, tokens = attend(text)
        computed = perf_counter()
        html = PAGES[tool](attentions, tokens)
        times["text"].append(perf_counter() - start)
        times["tensors"].append(perf_counter() - computed)

print(json.dumps({work: seconds[WARM_UP:] for work, seconds in times.items()}))
