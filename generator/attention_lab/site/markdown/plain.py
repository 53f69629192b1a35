"""Markup as one line of plain text that still means the same, for titles, contents and `alt`."""

import re
import unicodedata
from html import unescape

NOTE_MARK = re.compile(r'<sup id="fnref.*?</sup>')
TAG_OR_TEXT = re.compile(r"<(?P<closes>/?)(?P<name>\w+)(?P<attributes>[^>]*)>|(?P<text>[^<]+)")
INVISIBLE = re.compile("[\u2061-\u2064\u200b]")  # operators that only say how to read a formula
SIMPLE = re.compile(r"√?(\d+(\.\d+)?|\w|\S)|\([^()]*\)")  # needs no brackets as part of a formula
SPACES = {"br": " ", "img": "", "mspace": " "}  # what the elements that hold nothing stand for

RAISED = dict(zip("0123456789+-−=()niT⊤′″", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵀᵀ′″", strict=True))
LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))
# Accents, and the characters that combine with a letter to draw them.
COMBINING = {
    "ˆ": "\u0302",
    "˜": "\u0303",
    "¯": "\u0304",
    "‾": "\u0305",
    "˘": "\u0306",
    "˙": "\u0307",
    "¨": "\u0308",
    "ˇ": "\u030c",
    "´": "\u0301",
    "`": "\u0300",
    "˚": "\u030a",
    "˙˙˙": "\u20db",
    "˙˙˙˙": "\u20dc",
    "_": "\u0332",
    "→": "\u20d7",
}


def plain_text(html: str) -> str:
    """The markup of `$O(n^2)$` gives `O(n²)`, and that of `$\\frac{a+b}{c}$` gives `(a+b)/c`."""
    parts: list[list[str]] = [[]]  # the texts within each open element
    attributes: list[str] = []
    for found in TAG_OR_TEXT.finditer(NOTE_MARK.sub("", html)):
        if found["text"]:
            parts[-1].append(unescape(found["text"]))
        elif found["closes"]:
            text = _spell(found["name"], attributes.pop(), parts.pop())
            parts[-1].append(text)
        elif found["name"] in SPACES or found["attributes"].endswith("/"):
            parts[-1].append(SPACES.get(found["name"], "") if found[0] != "<mspace/>" else "")
        else:
            parts.append([])
            attributes.append(found["attributes"])
    return " ".join(INVISIBLE.sub("", "".join(parts[0])).split())


def _spell(name: str, attributes: str, parts: list[str]) -> str:
    whole = "".join(parts)
    match name, parts:
        case "mover" | "munder", [base, mark] if _is_accent(mark):
            return _grouped(base) + COMBINING.get(mark, mark)
        case "msup" | "mover", [base, above]:
            return base + _raised(above)
        case "msub" | "munder", [base, below]:
            return base + _lowered(below)
        case "msubsup" | "munderover", [base, below, above]:
            return base + _lowered(below) + _raised(above)
        case "sup", _:
            return _raised(whole)
        case "sub", _:
            return _lowered(whole)
        case "mfrac", [above, below] if 'linethickness="0"' in attributes:
            return f"{above}; {below}"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return f"√{_grouped(whole)}"
        case "mroot", [base, index]:
            return f"{_raised(index)}√{_grouped(base)}"
        case "mtr", _:
            return " ".join(parts)
        case "mtable", _:
            return "; ".join(filter(None, parts))
        case "mphantom", _:
            return ""
        case "mo", ["\u2061"] if "lspace" in attributes:  # between `log` and `n`
            return " "
    return whole


def _is_accent(mark: str) -> bool:
    return mark in COMBINING or (len(mark) == 1 and unicodedata.combining(mark) > 0)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if SIMPLE.fullmatch(text) else f"({text})"


def _raised(text: str) -> str:
    return _script(text, RAISED, "^")


def _lowered(text: str) -> str:
    return _script(text, LOWERED, "_")


def _script(text: str, small: dict[str, str], sign: str) -> str:
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return sign + _grouped(text)
