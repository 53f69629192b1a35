"""Telling our pages from other people's files, which are never replaced."""

import os
import re
from pathlib import Path

from attention_lab.faults import Fault
from attention_lab.site.output.atomic import is_stream, write_whole

PAGE_SUFFIXES = (".html", ".htm")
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


def check_page_path(path: Path) -> None:
    """Refuse a path where a page would have the wrong suffix, or replace someone's work."""
    try:
        if is_stream(path):
            return
        if path.suffix.lower() not in PAGE_SUFFIXES:
            raise Fault("a page is HTML. Give it a name that ends in .html.", str(path))
        empty = path.is_file() and path.stat().st_size == 0  # as `mktemp` leaves it
        if os.path.lexists(path) and not (empty or is_our_page(path)):
            message = "this is not a page of Attention Lab's, so it stays. Give another name."
            raise Fault(message, str(path))
    except OSError as error:
        raise Fault(f"cannot write this file: {error.strerror}.", str(path)) from None


def save_page(path: Path, page: bytes) -> None:
    check_page_path(path)
    write_whole(path, page)
