"""Which site built an output folder.

The output cannot say: it is the same wherever it is built. So a build leaves a receipt in the
user's cache. Where there is none, as after a move or on another machine, the pages' text decides.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from attention_lab.faults import Fault
from attention_lab.models.hub.folders import our_cache
from attention_lab.site.output.atomic import write_whole

# Parts of a page that are not the author's prose, and that any two sites may have in common.
NOT_PROSE = re.compile(
    rb'<(head|script|nav|footer|attention-lab)\b.*?</\1>|<p class="kicker">.*?</p>'
    rb'|<header class="masthead">.*?</header>|<a class="skip".*?</a>',
    re.DOTALL,
)
ENOUGH = 0.5  # of each old lesson must remain, for new pages to be a later state of the same site


def remember(site: Path, manifest: Path) -> None:
    """Note that `site` wrote this manifest. A site's own dist/ needs no receipt."""
    if manifest.parent.resolve() != site / "dist":
        with suppress(Fault):  # such as a cache that is read-only
            write_whole(_receipt(manifest), _seal(manifest) + os.fsencode(site))


def last_site(manifest: Path) -> Path | None:
    """The site that wrote this manifest, if that is known and the site is still there."""
    with suppress(OSError):
        receipt, seal = _receipt(manifest).read_bytes(), _seal(manifest)
        site = Path(os.fsdecode(receipt.removeprefix(seal)))
        if receipt.startswith(seal) and (site / "content").is_dir():
            return site
    return None


def _receipt(manifest: Path) -> Path:
    return our_cache() / "outputs" / sha256(os.fsencode(manifest.resolve())).hexdigest()


def _seal(manifest: Path) -> bytes:
    return sha256(manifest.read_bytes()).digest()


def continues(new: Path, old: Path, names: Iterable[str]) -> bool:
    """Whether the pages in `new` still have most of the prose of each one named in `old`."""
    shares = []
    for name in names:
        if name.endswith(".html") and (before := _passages(old / name)):
            kept = before & _passages(new / name)
            shares.append(sum(map(len, kept)) / sum(map(len, before)))
    return bool(shares) and min(shares) >= ENOUGH


def _passages(page: Path) -> set[bytes]:
    """The stretches of text in a lesson. A page of cards or a bare lab has none of its own."""
    html = page.read_bytes() if page.is_file() else b""
    if b'<ol class="cards' in html or b'<main class="bare">' in html:
        return set()
    return {text.strip() for text in re.split(rb"<[^>]*>", NOT_PROSE.sub(b"", html))} - {b""}
