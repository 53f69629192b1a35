"""The model that a typing lab carries in its page."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attention_lab.labs.states.source import late_data
from attention_lab.models import Model, pack_model


class Carried(NamedTuple):
    manifest: Mapping[str, Any]
    late: Mapping[str, str]


def carry(model: Model, depth: int) -> Carried:
    manifest, chunks = pack_model(model, depth)
    return Carried(manifest, late_data(chunks))
