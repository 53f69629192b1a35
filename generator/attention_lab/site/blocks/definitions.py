"""Find the functions and classes in Python or JavaScript source, each with its doc comment."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from textwrap import dedent

from pygments.token import Comment, String, is_token_subtype

from attention_lab.faults import Fault
from attention_lab.site.blocks.code import ScriptLexer

Span = tuple[str, int, int]  # a name, its first line from 0, and the line after its last

JS_TOP = re.compile(
    r"\s*(?:export\s+)?(?:default\s+)?(?:async\s+)?"
    r"(?P<word>function\b\s*\*?|class\b|const\b|let\b|var\b)\s*(?P<name>[\w$]+)"
)
JS_METHOD = re.compile(r"\s*(?:(?:static|async|get|set)\s+)*\*?(?P<name>#?[\w$]+)\s*\(")


@lru_cache(maxsize=64)
def definitions(source: str, language: str) -> dict[str, str]:
    """The text of each top-level definition by name, and of each method as `Class.method`."""
    lines = source.split("\n")
    if language == "python":
        try:
            spans = list(_python(ast.parse(source).body, lines))
        except SyntaxError as error:
            raise Fault(f"line {error.lineno} of that file is not Python: {error.msg}.") from None
        except (RecursionError, MemoryError):
            raise Fault("that file is too deeply nested to read. Quote it whole.") from None
    else:
        spans = list(_javascript(_bare_lines(source), lines, 0, len(lines)))
    found: dict[str, str] = {}
    for name, first, end in spans:
        text = dedent("\n".join(lines[first:end]))
        found[name] = f"{found[name]}\n\n{text}" if name in found else text  # a getter and setter
    return found


def _python(body: list[ast.stmt], lines: list[str], prefix: str = "") -> Iterator[Span]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            name, first = node.name, min(part.lineno for part in [node, *node.decorator_list]) - 1
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            name, first = node.targets[0].id, node.lineno - 1
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            name, first = node.target.id, node.lineno - 1
        else:
            continue
        while first and lines[first - 1].lstrip().startswith("# "):
            first -= 1
        yield prefix + name, first, node.end_lineno or node.lineno
        if isinstance(node, ast.ClassDef):
            yield from _python(node.body, lines, f"{prefix}{name}.")


def _bare_lines(source: str) -> list[str]:
    """The lines with comments blanked and strings filled in, so that every bracket left is code."""
    parts = []
    for _, token, text in ScriptLexer().get_tokens_unprocessed(source):
        if is_token_subtype(token, Comment):
            parts.append(re.sub(".", " ", text))
        elif is_token_subtype(token, String):
            # A template that runs over a line's end reads as a sum of strings.
            parts.append(re.sub(".", '"', text).replace("\n", "+\n"))
        else:
            parts.append(text)
    return "".join(parts).split("\n")


def _javascript(
    bare: list[str], lines: list[str], start: int, stop: int, owner: str = ""
) -> Iterator[Span]:
    while start < stop:
        end = _statement_end(bare, start, stop)
        if match := (JS_METHOD if owner else JS_TOP).match(bare[start]):
            yield owner + match["name"], _comment_start(bare, lines, start), end
            if not owner and match["word"] == "class":
                yield from _javascript(bare, lines, start + 1, end - 1, f"{match['name']}.")
        start = end


def _statement_end(bare: list[str], start: int, stop: int) -> int:
    """The line after a statement: its brackets are closed, and nothing carries it on."""
    depth = 0
    for i in range(start, stop):
        line = bare[i].strip()
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        following = bare[i + 1].strip() if i + 1 < stop else ""
        goes_on = line.endswith(tuple("=>,+-*/&|?:")) or following.startswith(tuple(".?:{"))
        if depth <= 0 and not goes_on:
            return i + 1
    return stop


def _comment_start(bare: list[str], lines: list[str], first: int) -> int:
    """The first line of the comment that sits directly above a line."""
    inside = False  # of a /* */ comment, which may have blank lines
    while first and not bare[first - 1].strip() and (inside or lines[first - 1].strip()):
        first -= 1
        text = lines[first].strip()
        inside = (inside or text.endswith("*/")) and not text.startswith("/*")
        if text.startswith("/*"):
            break
    return first
