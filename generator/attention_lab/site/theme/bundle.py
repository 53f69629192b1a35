"""The scripts at the end of a page: each module once, packed, and the code that unpacks them."""

import base64
import json
import posixpath
import re
import zlib
from collections.abc import Callable, Iterable
from functools import lru_cache

from attention_lab.faults import Fault

# boot.js links the modules with the same two patterns.
IMPORT = re.compile(r'^import \{[^}]*\} from "(\.\.?/[^"]+)";$', re.MULTILINE)
EXPORT = re.compile(r"export (?:(?:async )?function\*? |class |const )(?:\[[^\]]*\]|[\w$]+)")
JS_COMMENT = re.compile(r"^\s*(?:/\*\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.MULTILINE | re.DOTALL)


def module_sources(read: Callable[[str], str], names: Iterable[str]) -> dict[str, str]:
    """The text of these modules and of all that they import, by path below js/."""
    sources: dict[str, str] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = read(f"js/{name}")
            waiting += _imports(name, sources[name])
    return dict(sorted(sources.items()))


@lru_cache(maxsize=256)
def _imports(name: str, source: str) -> list[str]:
    for found in re.finditer(r"^(?:import|export)\b", source, re.MULTILINE):
        if not (IMPORT.match(source, found.start()) or EXPORT.match(source, found.start())):
            raise Fault(
                'a page cannot link this. Write `import { a, b } from "./x.js";`, or put `export` '
                "before a function, class or const.",
                f"site_templates/js/{name}",
                source.count("\n", 0, found.start()) + 1,
            )
    folder = posixpath.dirname(name)
    return [posixpath.normpath(posixpath.join(folder, path)) for path in IMPORT.findall(source)]


@lru_cache(maxsize=32)
def _packed(
    sources: tuple[tuple[str, str], ...], run: tuple[str, ...], strings: tuple[tuple[str, str], ...]
) -> str:
    content = {"sources": dict(sources), "run": run, "strings": dict(strings)}
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()


def bundle(
    read: Callable[[str], str],
    *,
    carry: Iterable[str],
    run: Iterable[str],
    strings: dict[str, str],
    blobs: dict[str, str],
) -> str:
    """Labs ask for the `carry` modules when they start; the `run` modules run at once.

    Blobs come after the boot script, so that a page draws before they have even been parsed.
    """
    run = tuple(run)
    sources = module_sources(read, [*carry, *run])
    packed = _packed(tuple(sources.items()), run, tuple(strings.items()))
    data = '<script type="application/octet-stream" id="{}">{}</script>'.format
    boot = re.sub(r"(?m)^ +", "", JS_COMMENT.sub("", read("js/boot.js")))
    scripts = [data("data.modules", packed), f"<script>{boot}</script>"]
    return "\n".join(scripts + [data(name, blob) for name, blob in blobs.items()])
