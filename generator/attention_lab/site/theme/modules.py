"""The script modules that a page needs, checked to link as boot.js will link them."""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from attention_lab.faults import Fault, suggest

# boot.js links the modules with the same two patterns.
IMPORT = re.compile(r'^import \{([^}]*)\} from "(\.\.?/[^"]+)";$', re.MULTILINE)
EXPORT = re.compile(
    r"^export (?:(?:async )?function\*? |class |const )(\[[^\]]*\]|[\w$]+)", re.MULTILINE
)


class Import(NamedTuple):
    module: str
    names: list[str]
    line: int


def module_sources(read: Callable[[str], str], names: Iterable[str]) -> dict[str, str]:
    """The text of these modules and of all that they import, by path below js/."""
    sources: dict[str, str] = {}

    def visit(chain: list[str]) -> None:
        """Add the last of some modules, each of which imports the next."""
        name = chain[-1]
        sources[name] = read(f"js/{name}")
        for wanted in _imports(name, sources[name]):
            try:
                if wanted.module in chain:
                    cycle = " → ".join([*chain[chain.index(wanted.module) :], wanted.module])
                    raise Fault(f"a page cannot link imports that form a cycle: {cycle}.")
                if wanted.module not in sources:
                    visit([*chain, wanted.module])
                _check_exports(wanted, sources[wanted.module])
            except Fault as fault:
                raise fault.placed(f"site_templates/js/{name}", wanted.line) from None

    for name in names:
        if name not in sources:
            visit([name])
    return dict(sorted(sources.items()))


def _check_exports(wanted: Import, source: str) -> None:
    exports = _exports(source)
    for name in wanted.names:
        if name not in exports:
            raise Fault(f'{wanted.module} does not export "{name}". {suggest(name, exports)}')


@lru_cache(maxsize=256)
def _exports(source: str) -> list[str]:
    return re.findall(r"[\w$]+", " ".join(EXPORT.findall(source)))


@lru_cache(maxsize=256)
def _imports(name: str, source: str) -> list[Import]:
    imports = []
    for found in re.finditer(r"^(?:import|export)\b", source, re.MULTILINE):
        line = source.count("\n", 0, found.start()) + 1
        if statement := IMPORT.match(source, found.start()):
            module = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[2]))
            listed = re.sub(r"//.*|/\*(?s:.*?)\*/", "", statement[1]).split(",")
            imports.append(Import(module, [one.split()[0] for one in listed if one.strip()], line))
        elif not EXPORT.match(source, found.start()):
            raise Fault(
                'a page cannot link this. Write `import { a, b } from "./x.js";`, or put `export` '
                "before a function, class or const.",
                f"site_templates/js/{name}",
                line,
            )
    return imports
