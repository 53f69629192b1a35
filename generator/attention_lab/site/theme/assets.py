"""Images, fonts and downloads, written into the page as `data:` URLs."""

import re
from base64 import b64encode
from bisect import bisect_right
from pathlib import Path
from urllib.parse import unquote

from attention_lab.faults import Fault, Faults
from attention_lab.site.output.bulk import Bulk
from attention_lab.site.sources.files import Files, nfc, read_bytes, stamp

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
    r"""/\*.*?(?:\*/|\Z)|(?P<import>@import\b[^;]*)"""
    r"""|url\(\s*(?P<quote>["']?)(?P<url>.*?)(?P=quote)\s*\)""",
    re.DOTALL | re.IGNORECASE,
)


def data_url(data: bytes, media_type: str) -> bytes:
    return f"data:{media_type};base64,".encode() + b64encode(data)


class Assets:
    """Reads each of a site's files once, however many pages and links name it."""

    def __init__(self, files: Files, bulk: Bulk) -> None:
        self.files, self.bulk = files, bulk

    def url(self, written: str, folder: Path, *, image: bool = False) -> str:
        """The mark of a `data:` URL of the local file that is named from `folder`."""
        if written.startswith("data:"):
            return written
        if REMOTE.match(written):
            raise Fault(
                f'"{written}" is remote, and pages make no requests. '
                "Save the file in the site and give its path."
            )
        path = self.files.find(nfc(unquote(written)), folder)
        media_type = IMAGES.get(path.suffix.lower(), "application/octet-stream")
        if image and path.suffix.lower() not in IMAGES:
            raise Fault(f'"{written}" is not an image that browsers show. Use {", ".join(IMAGES)}.')
        name = self.files.admit(path)
        return self.bulk.once(
            ("file", name), lambda: data_url(read_bytes(path, name), media_type), stamp(path)
        )

    def css(self, css: str, folder: Path, name: str | None = None) -> str:
        """A site's CSS, with the files that it names inside it. Faults call its own file `name`."""
        faults = Faults()
        line_starts = [0, *(end.end() for end in re.finditer("\n", css))]

        def replace(match: re.Match[str]) -> str:
            with faults.at(name, bisect_right(line_starts, match.start()) if name else 0):
                if match["import"]:
                    raise Fault('pages cannot @import. List each file under "css" in site.toml.')
                if match["url"] and not match["url"].startswith(("#", "data:")):
                    return f'url("{self.url(match["url"], folder)}")'
            return match[0]

        inlined = CSS_REFERENCE.sub(replace, css)
        faults.raise_any()
        return inlined

    def style_sheet(self, path: Path) -> str:
        return self.css(self.files.text(path), path.parent, self.files.name(path))
