"""The YAML between two `---` lines at the top of a lesson."""

import math
import re
from dataclasses import dataclass, fields

import yaml

from attention_lab.faults import Fault, Faults, suggest
from attention_lab.site.sources.comments import without_comments
from attention_lab.site.sources.files import Lines

MAX_FRONT_MATTER = 20_000  # characters
QUOTE_IT = 'Put text that has a colon or starts with a bracket in quotes: title: "Part 1: keys".'
TRUTH = {"true": True, "yes": True, "false": False, "no": False}


@dataclass
class FrontMatter:
    title: str = ""
    description: str = ""
    author: str = ""
    date: str = ""
    order: float = math.inf
    card: bool = True
    toc: bool = True
    embed: bool | None = None


def split_front_matter(text: str) -> tuple[Lines, Lines]:
    """A lesson's front matter, without its `---` lines, and its body."""
    lines = list(enumerate(text.split("\n"), 1))
    start = next((i for i, (_, line) in enumerate(lines) if line), 0)
    if lines[start][1] != "---":
        return [], lines
    for end in range(start + 1, len(lines)):
        if lines[end][1] in ("---", "..."):
            return lines[start + 1 : end], lines[end + 1 :]
    raise Fault("the front matter is never closed. End it with a line of ---.", line=start + 1)


def read_front_matter(lines: Lines, front: FrontMatter) -> None:
    """Fill `front`. Values are read as text, so `title: No` is a title and not a boolean."""
    if not lines:
        return
    first, text = lines[0][0], "\n".join(line for _, line in lines)
    if len(text) > MAX_FRONT_MATTER:
        message = f"front matter has a limit of {MAX_FRONT_MATTER:,} characters. Shorten it."
        raise Fault(message, line=first)
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        message = f"the front matter is not YAML: {error.problem}. {QUOTE_IT}"
        raise Fault(message, line=first + (mark.line if mark else 0)) from None
    except yaml.YAMLError:
        raise Fault("the front matter has a control character. Remove it.", line=first) from None
    except (RecursionError, ValueError, OverflowError):  # the last two from an escape such as \UF…
        message = f"the front matter is too deeply nested, or has a wrong escape. {QUOTE_IT}"
        raise Fault(message, line=first) from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise Fault("front matter is lines such as `title: My lesson`.", line=first)
    faults, seen = Faults(), set()
    for key, value in root.value if root else []:
        with faults.at(line=first + key.start_mark.line):
            if not isinstance(key, yaml.ScalarNode):
                raise Fault("front matter is lines such as `title: My lesson`.")
            if key.value in seen:
                raise Fault(f'"{key.value}" is given twice. Remove one.')
            plain = isinstance(value, yaml.ScalarNode) and not value.style
            if plain and re.match(r" *#\S", text[value.end_mark.index :]):
                raise Fault("YAML drops all that follows a #. Put this text in quotes.")
            seen.add(key.value)
            setattr(front, key.value, _value(key.value, value))
    faults.raise_any()


def _value(key: str, node: yaml.Node) -> str | float | bool:
    keys = [field.name for field in fields(FrontMatter)]
    if key not in keys:
        raise Fault(f'unknown front matter "{key}". {suggest(key, keys)}')
    if not isinstance(node, yaml.ScalarNode):
        raise Fault(f'"{key}" must be one value. {QUOTE_IT}')
    text = " ".join(without_comments(node.value).split())
    if re.search("[\ud800-\udfff]", text):
        raise Fault(f'"{key}" has a \\u escape that is no character. Type the character itself.')
    if key == "order":
        if not text.removeprefix("-").replace(".", "", 1).isdecimal():
            raise Fault(f'"order" must be a number such as 2 or 2.5, not "{text}".')
        return float(text)
    if key in ("card", "toc", "embed"):
        if text.lower() not in TRUTH:
            raise Fault(f'"{key}" must be true or false, not "{text}".')
        return TRUTH[text.lower()]
    return text
