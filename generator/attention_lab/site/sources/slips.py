"""Slips in prose that Markdown would pass in silence, dropping or garbling text."""

import re
from itertools import pairwise

from attention_lab.faults import Faults
from attention_lab.site.sources.files import Lines

CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)")
TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")


def lines_with(prose: Lines, pattern: str) -> list[int]:
    """The numbers of the lines that match, outside `code`."""
    search = re.compile(pattern).search
    return [n for n, text in prose if search(text) and search(CODE_SPAN.sub("", text))]


def find_slips(prose: Lines, faults: Faults) -> None:
    lines = [(number, CODE_SPAN.sub("code", text)) for number, text in prose]
    _long_rows(lines, faults)
    for number, text in lines:
        if re.match(r" {0,3}\\(\[$|begin\{)", text):
            faults.add("put this formula between two lines of $$, with no \\[ or \\].", line=number)


def _long_rows(lines: Lines, faults: Faults) -> None:
    """A table drops the cells beyond its last column."""
    columns = 0
    for (before, above), (number, text) in pairwise(lines):
        if not text or number != before + 1:
            columns = 0
        elif not columns and "|" in above and TABLE_RULE.fullmatch(text):
            columns = _cells(text)
        elif columns and _cells(text) > columns:
            faults.add(
                f"this row has {_cells(text)} cells, but the table has {columns} columns. "
                r"For a bar within a cell, write \| in text or \vert in maths.",
                line=number,
            )


def _cells(row: str) -> int:
    return len(re.split(r"(?<!\\)\|", row.strip("| ")))
