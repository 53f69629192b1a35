"""Downloading from TensorFlow Hub into a lasting cache, with a timeout and a progress bar.

Left to itself, `tensorflow_hub` caches in the temp folder, waits for ever on a silent server,
and after a killed download waits ten minutes for its own lock. So it downloads into a private
folder here, and the finished model is renamed into place.
"""

import hashlib
import io
import os
import re
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from attention_lab.faults import Fault
from attention_lab.models.hub.files import Unreachable
from attention_lab.models.hub.folders import our_cache

TIMEOUT = 60.0  # seconds of silence


def printable(url: str) -> str:
    """A URL without what may be secret: its user, password, query and fragment."""
    return re.sub(r"[?#].*", "", re.sub(r"(?<=//)[^?#]*@", "", url, count=1), flags=re.DOTALL)


def cache_entry(url: str) -> Path:
    """Named as `tensorflow_hub` names it, so that an existing TFHUB_CACHE_DIR is shared."""
    cache = Path(os.environ.get("TFHUB_CACHE_DIR") or our_cache() / "tfhub")
    return cache / hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest()


def download(hub: Any, url: str, entry: Path) -> None:
    if re.match(r"\w+://[^/?#]*@", url):
        raise Fault(
            f'the URL of the encoder "{printable(url)}" has a user name, which TensorFlow Hub '
            "cannot send. Download the model yourself, and name its folder."
        )
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent, prefix="download-") as private:
            with _settings(private), redirect_stdout(_Progress(url)):
                fetched = Path(hub.resolve(url))
            shutil.rmtree(entry, ignore_errors=True)
            with suppress(OSError):  # unless another build has just put it there
                fetched.rename(entry)
    except Exception as error:  # from urllib, http, tarfile or TensorFlow
        reason = str(error).replace(url, printable(url)).partition("\n")[0]
        raise Unreachable(
            f'the encoder "{printable(url)}" could not be downloaded ({reason.rstrip(".")}). '
            "Check your connection, or name a SavedModel folder."
        ) from None


@contextmanager
def _settings(cache: str) -> Iterator[None]:
    """`tensorflow_hub` takes its settings from the process, so set them and put them back."""
    ours = {
        "TFHUB_CACHE_DIR": cache,
        "TFHUB_DOWNLOAD_PROGRESS": "1",
        "TFHUB_MODEL_LOAD_FORMAT": "COMPRESSED",
    }
    theirs = {key: os.environ[key] for key in ours if key in os.environ}
    timeout = socket.getdefaulttimeout()
    os.environ.update(ours)
    socket.setdefaulttimeout(TIMEOUT)
    try:
        yield
    finally:
        socket.setdefaulttimeout(timeout)
        for key in ours:
            del os.environ[key]
        os.environ.update(theirs)


class _Progress(io.StringIO):
    """Sends the library's progress line to standard error, without the URL's secrets."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url

    def write(self, text: str) -> int:
        print(text.replace(self._url, printable(self._url)), end="", file=sys.stderr, flush=True)
        return len(text)
