"""`new`: a small site that builds at once, with no model."""

import os
from pathlib import Path

from attention_lab.faults import Fault, Faults
from attention_lab.site.theme.theme import OURS

STARTER = OURS / "starter"


def new(folder: Path) -> None:
    """Copy the starter site into `folder`, or nothing at all if one of its names is taken."""
    # The starter's dot files are named dot-…, so that they do not act on our own repository.
    copies = {
        folder / path.relative_to(STARTER).as_posix().replace("dot-", "."): path
        for path in sorted(STARTER.rglob("*"))
        if path.is_file()
    }
    if os.path.lexists(folder / ".gitignore"):  # as in a repository that was just cloned
        del copies[folder / ".gitignore"]
    faults = Faults()
    for target in filter(os.path.lexists, copies):
        faults.add(
            "this already exists, and `new` overwrites nothing. Pick another folder.", str(target)
        )
    faults.raise_any()
    try:
        for target, source in copies.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as file:
                file.write(source.read_bytes())
    except OSError as error:
        raise Fault(f"cannot start a site here: {error.strerror}.", str(folder)) from None
