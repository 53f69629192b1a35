"""Telling our pages from other people's files, which are never replaced."""

import re
from pathlib import Path

# A note that merely quotes the tag is no page, so it must come in the head of a document.
SIGNATURE = re.compile(
    rb'\s*<!doctype html>(?:(?!<body).)*<meta name="generator" content="Attention Lab">',
    re.DOTALL | re.IGNORECASE,
)
HEAD_BYTES = 2000  # within which a page has its signature


def is_our_page(path: Path) -> bool:
    """Whether a file is a page that `build` or `show` wrote."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(SIGNATURE.match(file.read(HEAD_BYTES)))
