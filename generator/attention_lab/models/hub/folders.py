"""Folders on disk: the user's cache, and models kept in a folder of their own."""

import os
from pathlib import Path


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def our_cache() -> Path:
    """Where downloads and results that can be made again are kept."""
    return Path(os.environ.get("ATTENTION_LAB_CACHE") or user_cache() / "attention-lab")


def local_folder(name: str, folder: Path) -> Path | None:
    """The folder that `name` stands for, if there is one."""
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown user)
    return path.resolve() if name and os.path.isdir(path) else None  # noqa: PTH112 (never raises)
