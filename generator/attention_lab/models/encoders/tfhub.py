"""Encoders in TensorFlow's SavedModel format, such as Google's Universal Sentence Encoder."""

import os
import shutil
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from attention_lab.faults import Fault
from attention_lab.maths.attention import Array
from attention_lab.models.encoders.tfhub_cache import cache_entry, download, printable
from attention_lab.models.hub.files import Unreachable
from attention_lab.models.hub.fingerprints import fingerprint

NEWEST_PYTHON = (3, 14)  # for which the "use" extra in pyproject.toml has a TensorFlow


class Unloadable(Fault):
    """TensorFlow cannot read the files."""


class SavedModel:
    """A model that takes a list of strings and returns one vector for each."""

    def __init__(self, name: str, revision: str, path: Path) -> None:
        self.name, self.revision = name, revision
        hub = import_hub()
        try:
            self._model = hub.load(str(path))
        except Exception as error:  # TensorFlow raises many unrelated types
            if "Op type not registered" in str(error):
                raise Fault(
                    f'the encoder "{name}" uses operations that TensorFlow lacks. '
                    "Multilingual USE needs the tensorflow-text package: install it."
                ) from None
            raise Unloadable(f'the encoder "{name}" cannot be loaded ({_gist(error)})') from None

    def run(self, words: list[str]) -> Array:
        try:
            return np.asarray(self._model(import_module("tensorflow").constant(words)), np.float32)
        except Exception as error:
            raise Fault(
                f'the encoder "{self.name}" does not turn a list of strings into vectors, '
                f"as the Universal Sentence Encoder does ({_gist(error)})"
            ) from None


_loaded: dict[tuple[str, Path, str], SavedModel] = {}


def _load(name: str, path: Path) -> SavedModel:
    key = name, path, fingerprint(path)
    if key not in _loaded:
        _loaded[key] = SavedModel(name, key[2], path)
    return _loaded[key]


def from_folder(path: Path) -> SavedModel:
    if not (path / "saved_model.pb").is_file():
        raise Fault(f'the folder "{path.name}" is not a SavedModel: it has no saved_model.pb')
    return _load(f"{path.name} (SavedModel)", path)


def from_url(url: str, offline: bool) -> SavedModel:
    name, path = printable(url), cache_entry(url)
    if path.is_dir():
        with suppress(Unloadable):  # a broken entry is fetched again
            return _load(name, path)
    if offline:
        state = "is damaged in the cache" if path.is_dir() else "has not been downloaded"
        raise Unreachable(
            f'the encoder "{name}" {state}, and --offline forbids fetching it. '
            "Run once without --offline, or name a SavedModel folder."
        )
    download(import_hub(), url, path)
    try:
        return _load(name, path)
    except Unloadable:
        shutil.rmtree(path, ignore_errors=True)
        raise


def import_hub() -> Any:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # tensorflow_hub warns that it uses pkg_resources
        try:
            hub = import_module("tensorflow_hub")
        except ImportError as error:
            if sys.version_info[:2] > NEWEST_PYTHON:
                raise Fault(
                    'this encoder needs TensorFlow, which the "use" extra has only up to Python '
                    f"{NEWEST_PYTHON[0]}.{NEWEST_PYTHON[1]}. Use that Python, or the default "
                    'encoder, "distiluse".'
                ) from None
            raise Fault(
                f"this encoder needs TensorFlow, which cannot be imported ({_gist(error)}). "
                'Install the "use" extra (about 2 GB): in Attention Lab\'s folder, run '
                'pip install ".[use]". The default encoder, "distiluse", needs no extra.'
            ) from None
        with suppress(ImportError):
            import_module("tensorflow_text")  # registers multilingual USE's operations
    return hub


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
