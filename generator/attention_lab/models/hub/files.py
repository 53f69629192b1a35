"""A model's files, wherever they come from."""

import json
from pathlib import Path
from typing import Any

from attention_lab.faults import Fault


class Unreachable(Fault):
    """The model is not on this computer, and cannot be fetched now."""


def refuse(model: str, what: str) -> Fault:
    return Fault(
        f'the model "{model}" has {what}, which Attention Lab does not implement. '
        "Run it in transformers and pass its attentions to attention_lab.show_attention."
    )


class ModelFiles:
    """A folder of model files."""

    def __init__(self, name: str, revision: str, folder: Path) -> None:
        self.name, self.revision, self.folder = name, revision, folder

    def has(self, file: str) -> bool:
        """Whether the file is on disk already."""
        return (self.folder / file).is_file()

    def fetch(self, file: str) -> bool:
        """Bring the file to disk. False if the model has no such file."""
        return self.has(file)

    def path(self, file: str) -> Path:
        if not self.fetch(file):
            raise Fault(f'the model "{self.name}" has no {file}')
        return self.folder / file

    def json(self, file: str) -> dict[str, Any]:
        try:
            data = json.loads(self.path(file).read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise self.damaged(file, error) from None
        if not isinstance(data, dict):
            raise self.damaged(file, "not a JSON object")
        return data

    def damaged(self, file: str, why: object) -> Fault:
        return Fault(
            f'{file} of the model "{self.name}" cannot be read ({why}). '
            f"Delete {(self.folder / file).resolve()} and fetch or save it again."
        )
