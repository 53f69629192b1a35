"""Images, fonts and downloads, written into the page as `data:` URLs."""

import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from attention_lab.faults import Fault, Faults
from attention_lab.site.sources.files import Files, nfc

# Our own list, since `mimetypes` differs between machines and builds must not.
IMAGES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
CSS_REFERENCE = re.compile(
    r"""/\*.*?\*/|(?P<import>@import\b[^;]*)"""
    r"""|url\(\s*(?P<quote>["']?)(?P<url>.*?)(?P=quote)\s*\)""",
    re.DOTALL | re.IGNORECASE,
)


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def inline(url: str, folder: Path, files: Files, *, image: bool = False) -> str:
    """The `data:` URL of the local file that `url` names from `folder`."""
    if url.startswith("data:"):
        return url
    if REMOTE.match(url):
        raise Fault(
            f'"{url}" is remote, and pages make no requests. '
            "Save the file in the site and give its path."
        )
    path = files.find(nfc(unquote(url)), folder)
    media_type = IMAGES.get(path.suffix.lower())
    if image and not media_type:
        raise Fault(f'"{url}" is not an image that browsers show. Use {", ".join(IMAGES)}.')
    return data_url(files.data(path), media_type or "application/octet-stream")


def inline_css(css: str, folder: Path, files: Files, name: str | None = None) -> str:
    """A site's CSS, with the files that it names inside it. Faults call its own file `name`."""
    faults = Faults()

    def replace(match: re.Match[str]) -> str:
        with faults.at(name, css.count("\n", 0, match.start()) + 1 if name else 0):
            if match["import"]:
                raise Fault('pages cannot @import. List each file under "css" in site.toml.')
            if match["url"] and not match["url"].startswith(("#", "data:")):
                return f'url("{inline(match["url"], folder, files)}")'
        return match[0]

    inlined = CSS_REFERENCE.sub(replace, css)
    faults.raise_any()
    return inlined
