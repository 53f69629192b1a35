"""The `excerpt` block: code quoted from where it really runs."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup
from pygments.lexers import find_lexer_class_for_filename

import attention_lab
from attention_lab.faults import Fault, Faults, suggest
from attention_lab.labs.options import Options
from attention_lab.site.blocks.code import listing
from attention_lab.site.blocks.definitions import definitions
from attention_lab.site.markdown.lesson import Lesson
from attention_lab.site.sources.fences import Fence
from attention_lab.site.theme.modules import module_sources

PACKAGE = Path(attention_lab.__file__).parent
COLUMN = 79  # characters of code that fit the reading column
LANGUAGES = {".py": "python", ".js": "javascript", ".mjs": "javascript"}


class Quoted(NamedTuple):
    label: str
    source: str
    note: str  # the key of the string that says where it runs


def render(fence: Fence, lesson: Lesson) -> str:
    options = Options.parse(fence.body)
    options.allow([*ORIGINS, "name", "fold"], "an excerpt")
    given = {key: options.get(key, str, "") for key in ORIGINS if key in options.data}
    names, fold = options.texts("name", or_one=True), options.get("fold", bool, False)
    options.faults.raise_any()
    if len(given) != 1 or fence.argument:
        raise Fault(
            'an excerpt has one line of js = "maths/attention.js", python = "maths/attention.py" '
            'or file = "my.py", and perhaps name = "softmax".'
        )
    [(origin, written)] = given.items()
    with options.at(origin):
        label, source, note = ORIGINS[origin](written, lesson)
    options.faults.raise_any()
    language = _language(Path(label))
    with options.at("name"):
        code = _named(names, source, label, language) if names else source.strip("\n")
    options.faults.raise_any()
    lesson.weigh(code)
    return lesson.project.theme.render(
        "excerpt.html",
        label=label,
        note=lesson.strings[note],
        listing=Markup(listing(code, language, lesson)),
        fold=fold,
        long=any(len(line) > COLUMN for line in code.split("\n")),
    )


def _js(written: str, lesson: Lesson) -> Quoted:
    read, name = lesson.project.theme.read, written.removeprefix("js/")
    carried = sorted(module_sources(read, [*lesson.needs.carry, *lesson.needs.run]))
    if name in carried:
        return Quoted(name, read(f"js/{name}"), "excerpt_js")
    if name in module_sources(read, lesson.needs.left_out):
        return Quoted(name, read(f"js/{name}"), "excerpt_left_out")
    if lesson.failed:
        raise Fault.of([])  # the lab that failed may be the one that carries it
    advice = suggest(name, carried) if carried else "Add the lab that runs it to this lesson."
    raise Fault(f'this page does not run "{written}", so it cannot quote it. {advice}')


@cache
def _python_modules() -> list[str]:
    return sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def _python(written: str, lesson: Lesson) -> Quoted:
    modules, name = _python_modules(), written.removeprefix("attention_lab/")
    if name not in modules:
        raise Fault(f'Attention Lab has no Python file "{written}". {suggest(name, modules)}')
    source = (PACKAGE / name).read_text(encoding="utf-8")
    return Quoted(f"attention_lab/{name}", source, "excerpt_python")


def _file(written: str, lesson: Lesson) -> Quoted:
    files = lesson.project.files
    path = files.find(written, lesson.folder)
    return Quoted(path.name, files.text(path), "excerpt_file")


ORIGINS = {"js": _js, "python": _python, "file": _file}


def _language(path: Path) -> str:
    if path.suffix in LANGUAGES:
        return LANGUAGES[path.suffix]
    found = find_lexer_class_for_filename(path.name)
    return found.aliases[0] if found and found.aliases else "text"


def _named(names: list[str], source: str, label: str, language: str) -> str:
    if language not in LANGUAGES.values():
        raise Fault(f'only Python and JavaScript are quoted by name. Quote "{label}" whole.')
    found, faults = definitions(source, language), Faults()
    for name in names:
        if name not in found:
            faults.add(f'"{label}" has no function or class "{name}". {suggest(name, found)}')
    faults.raise_any()
    return "\n\n".join(found[name] for name in names)
