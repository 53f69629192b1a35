"""A lab's opening weights as CSV or JSON, as the page's own export writes them."""

import csv
import io
import json
import re
from collections.abc import Mapping
from typing import Any

from attention_lab.labs import Lab
from attention_lab.labs.states.patches import sides
from attention_lab.labs.states.rules import State
from attention_lab.labs.table import table_at

DIGITS = 6
LETTERS = "AB"  # the sides of a comparison
FORMULA = re.compile(r"^(?=\s*[=+\-@＝＋－＠])")  # a spreadsheet would run text that starts so


def as_json(lab: Lab, strings: Mapping[str, str]) -> bytes:
    first, *others = (_numbers(lab, state) for state in sides(lab.source, lab.opening))
    data = {"source": lab.credit_line(strings), **first}
    if others:
        data["compared"] = others[0]
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()


def as_csv(lab: Lab) -> bytes:
    text, states = io.StringIO(), sides(lab.source, lab.opening)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for index, state in enumerate(states):
        if index > 0:
            writer.writerow([])
        if len(states) > 1:
            name = f"{LETTERS[index]}, head {state['head']}, sentence {state['sentence']}"
            writer.writerow([": ".join(filter(None, [name, lab.source.run(state).text]))])
        numbers = _numbers(lab, state)
        writer.writerow(["query", *map(_as_text, numbers["keys"])])
        for query, row in zip(numbers["queries"], numbers["weights"], strict=True):
            writer.writerow([_as_text(query), *row])
    return text.getvalue().encode("utf-8-sig")  # the BOM tells spreadsheets that this is UTF-8


def _numbers(lab: Lab, state: State) -> dict[str, Any]:
    table = table_at(lab.source, state)
    weights = [[float(f"{weight:.{DIGITS}g}") for weight in row] for row in table.weights.tolist()]
    return {"state": state, "queries": table.queries, "keys": table.keys, "weights": weights}


def _as_text(label: str) -> str:
    return FORMULA.sub("'", label)
