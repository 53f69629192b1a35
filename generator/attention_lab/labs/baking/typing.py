"""The model that a typing lab carries in its page."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attention_lab.faults import Fault
from attention_lab.labs.states.source import late_data
from attention_lab.models import Model, pack_model

MAX_TYPED_TOKENS = 128


class Carried(NamedTuple):
    revision: str
    manifest: Mapping[str, Any]
    late: Mapping[str, str]


def carry(model: Model, depth: int) -> Carried:
    manifest, chunks = pack_model(model, depth)
    return Carried(model.revision, manifest, late_data(chunks))


def check_typed(tokens: int) -> None:
    if tokens > MAX_TYPED_TOKENS:
        raise Fault(f"text has {tokens} tokens; readers can type {MAX_TYPED_TOKENS}.")
