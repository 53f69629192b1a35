"""Putting rendered pages into the output folder, so that nothing is lost whatever happens.

New files are written in full to a staging folder, and only then renamed into place. A manifest
records what builds have written; nothing else is ever replaced or deleted.
"""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from filelock import FileLock

from attention_lab.faults import Fault, Faults
from attention_lab.site.output.spool import Spool

MANIFEST = ".attention-lab.json"
LOCK = ".attention-lab.lock"
STAGING = ".attention-lab.staging"
ARCHIVE = "site.zip"
SIGNATURE = b'<meta name="generator" content="Attention Lab">'

Manifest = dict[str, list[str]]  # for each path, the digests that a build may have left there


def refuse_overlap(out: Path, inputs: Iterable[Path]) -> None:
    real = Path(os.path.realpath(out))
    for path in inputs:
        other = Path(os.path.realpath(path))
        if real.is_relative_to(other) or other.is_relative_to(real):
            message = (
                f'the output would overlap the site\'s own "{path.name}". Choose another --out.'
            )
            raise Fault(message, str(out))


def publish(pages: Spool, out: Path, *, archive: bool) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / LOCK):  # a second build waits its turn
            staging = out / STAGING
            shutil.rmtree(staging, ignore_errors=True)  # left by a build that was killed
            staging.mkdir()
            try:
                _swap(_stage(pages, staging, archive), staging, out)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        message = f"cannot write here: {error.strerror}. Every page is whole; mend that and rerun."
        raise Fault(message, str(out)) from None


def _stage(pages: Spool, staging: Path, archive: bool) -> Manifest:
    new = {}
    for name in pages:
        data = pages[name]
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).write_bytes(data)
        new[name] = [sha256(data).hexdigest()]
    if archive:
        with ZipFile(staging / ARCHIVE, "w") as packed:
            for name in pages:
                info = ZipInfo(name)  # dated 1980, so that two builds give the same bytes
                info.create_system, info.external_attr = 3, 0o100644 << 16
                packed.writestr(info, pages[name], ZIP_DEFLATED)
        new[ARCHIVE] = [_digest(staging / ARCHIVE)]
    return new


def _swap(new: Manifest, staging: Path, out: Path) -> None:
    old, faults = _read_manifest(out), Faults()
    for name in new:
        if not _inside(out, name):
            faults.add("a link leads this outside the output. Remove the link.", str(out / name))
        elif (out / name).exists() and not _ours(out / name, listed=name in old):
            faults.add("no build wrote this, and a page needs its name. Move it.", str(out / name))
    faults.raise_any()
    # Listing old and new together first lets the next build tidy up after a killed one.
    _write_manifest({name: old.get(name, []) + new.get(name, []) for name in old | new}, staging)
    for name in old.keys() - new.keys():
        path = out / name
        if _inside(out, name) and path.is_file() and _digest(path) in old[name]:
            path.unlink()
            with suppress(OSError):  # which stops at the first folder that is not empty
                for parent in Path(name).parents[:-1]:
                    (out / parent).rmdir()
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(out / name)
    _write_manifest(new, staging)


def _inside(out: Path, name: str) -> bool:
    return Path(os.path.realpath(out / name)).is_relative_to(os.path.realpath(out))


def _ours(path: Path, *, listed: bool) -> bool:
    """Whether a build wrote this file. Pages say so themselves, in case the manifest is lost."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return listed or SIGNATURE in file.read(2000)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _read_manifest(out: Path) -> Manifest:
    try:
        files = json.loads((out / MANIFEST).read_bytes())["files"]
        return {name: list(digests) for name, digests in files.items()}
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return {}  # with no record, nothing is deleted


def _write_manifest(files: Manifest, staging: Path) -> None:
    (staging / MANIFEST).write_text(json.dumps({"format": 1, "files": files}, sort_keys=True))
    (staging / MANIFEST).replace(staging.parent / MANIFEST)
