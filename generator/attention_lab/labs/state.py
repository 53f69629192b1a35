"""A lab's state keys and the values that each may take. The page checks by the same rules."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NotRequired, TypedDict

from attention_lab.faults import Fault, suggest
from attention_lab.labs.options import written
from attention_lab.maths.patterns import PATTERNS

State = dict[str, Any]

VIEWS = ("matrix", "ring", "lines", "text", "atlas", "steps")
PANELS = ("row", "inside", "table", "share", "source")
MASKS = ("none", "causal", "self")
SCOPES = ("sentence", "all")
STEPS = 9
MAX_TEXT_CHARACTERS = 10_000


class Rule(TypedDict):
    type: Literal["choice", "index", "flag", "positive", "position", "text"]
    default: Any  # a key whose default is None may be cleared again
    choices: NotRequired[Sequence[str]]
    count: NotRequired[int]


def index_rule(count: int) -> Rule:
    return Rule(type="index", default=0, count=count)


def choice_rule(choices: Sequence[str], default: str) -> Rule:
    return Rule(type="choice", default=default, choices=choices)


def flag_rule(default: bool) -> Rule:
    return Rule(type="flag", default=default)


def common_rules(
    sentences: int, head: Rule, view: str, mask: str = "none", panels: Sequence[str] = ()
) -> dict[str, Rule]:
    """In the order in which keys depend on each other: a query is a position in a sentence."""
    return {
        "sentence": index_rule(sentences),
        "text": Rule(type="text", default="", count=MAX_TEXT_CHARACTERS),
        "head": head,
        "compare_sentence": Rule(type="index", default=None, count=sentences),
        "compare_head": {**head, "default": None},
        "words": flag_rule(False),
        "special": flag_rule(True),
        "query": Rule(type="position", default=None),
        "key": Rule(type="position", default=None),
        "compare_query": Rule(type="position", default=None),
        "compare_key": Rule(type="position", default=None),
        "temperature": Rule(type="positive", default=1),
        "scale": flag_rule(True),
        "mask": choice_rule(MASKS, mask),
        "view": choice_rule(VIEWS, view),
        "panel": choice_rule(["none", *panels, *PANELS], "none"),
        "find": Rule(type="choice", default=None, choices=["link", *PATTERNS]),
        "scope": choice_rule(SCOPES, "sentence"),
        "step": index_rule(STEPS),
    }


def from_text(rule: Rule, text: str) -> Any:
    """The value that a link's text stands for; text that stands for none is left to `check`."""
    with suppress(ValueError, KeyError):
        match rule["type"]:
            case "index" | "position":
                return int(text)
            case "positive":
                return float(text)
            case "flag":
                return {"true": True, "false": False}[text]
    return text


def check(rules: Mapping[str, Rule], key: str, value: Any) -> Any:
    """A valid value, or a Fault. Positions are checked later, against the sentence."""
    if key not in rules:
        raise Fault(f'"{key}" is not a state key of this lab. {suggest(key, rules)}')
    rule = rules[key]
    if rule["default"] is None and value in (None, ""):
        return None
    match rule["type"]:
        case "choice" if value not in rule["choices"]:
            raise Fault(_wrong_choice(key, value, rule["choices"]))
        case "index" if type(value) is not int or not 0 <= value < rule["count"]:
            wanted = f"a whole number from 0 to {rule['count'] - 1}"
        case "flag" if type(value) is not bool:
            wanted = "true or false"
        case "positive" if type(value) not in (int, float) or not 0 < value < math.inf:
            wanted = "a number above 0"
        case "text" if type(value) is not str or len(value) > rule["count"]:
            wanted = f"text of at most {rule['count']:,} characters"
        case _:
            return value.strip() if rule["type"] == "text" else value
    raise Fault(f"{key} must be {wanted}, not {written(value)}.")


def _wrong_choice(key: str, value: Any, choices: Sequence[str]) -> str:
    if not key.endswith("head"):
        return f"{key} cannot be {written(value)}. {suggest(value, choices)}"
    if type(value) is float:
        return (
            f'{key} needs quotes, as in {key} = "6.10": without them TOML reads a number, '
            "and 6.10 becomes 6.1."
        )
    numbered = [choice.split(".") for choice in choices if "mean" not in choice]
    layers = ", ".join(dict.fromkeys(layer for layer, _ in numbered))
    last = max(int(head) for _, head in numbered)
    return (
        f'there is no head {written(value)}. Write "layer.head", counting from 0: '
        f"this lab has layers {layers} and heads 0 to {last}."
    )
