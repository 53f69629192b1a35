"""Reading config.json. Whatever a family does not implement is refused by name."""

import json
import math
from collections.abc import Iterable
from typing import Any

from attention_lab.faults import Fault
from attention_lab.models.hub.files import refuse
from attention_lab.models.network.activations import ACTIVATIONS

FULL, SLIDING = "full_attention", "sliding_attention"  # what `layer_types` calls the two masks


class ConfigFile:
    """Each reader checks the value of one key."""

    def __init__(self, model: str, values: dict[str, Any]) -> None:
        self.model, self.values = model, values

    def with_defaults(self, defaults: dict[str, Any], aliases: dict[str, str]) -> "ConfigFile":
        """As in transformers, an alias wins over the key that it stands for."""
        aliased = {key: self.values[alias] for alias, key in aliases.items() if alias in self}
        return ConfigFile(self.model, defaults | self.values | aliased)

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def unsupported(self, key: str) -> Fault:
        return refuse(self.model, f"{key} = {json.dumps(self.values.get(key))[:80]}")

    def require(self, **implemented: object) -> None:
        """Refuse any value of these keys but null and the one given."""
        for key, value in implemented.items():
            if key in self and self.values[key] != value:
                raise self.unsupported(key)

    def count(self, key: str, least: int = 1) -> int:
        value = self.values.get(key)
        if type(value) is not int or value < least:
            raise self.unsupported(key)
        return value

    def optional_count(self, key: str) -> int | None:
        return self.count(key) if key in self else None

    def number(self, key: str, *, zero: bool = False) -> float:
        """A number above 0, or 0 too if `zero`."""
        value = self.values.get(key)
        if not isinstance(value, int | float) or not 0 <= value < math.inf or not (value or zero):
            raise self.unsupported(key)
        return float(value)

    def flag(self, key: str) -> bool:
        return bool(self.values.get(key))

    def table(self, key: str) -> dict[str, Any]:
        value = self.values.get(key) or {}
        if not isinstance(value, dict):
            raise self.unsupported(key)
        return value

    def activation(self, key: str) -> str:
        name = str(self.values.get(key))
        if name not in ACTIVATIONS:
            raise self.unsupported(key)
        return name

    def layer_types(self, slides: Iterable[bool]) -> list[str]:
        """Each layer's mask. transformers 5 lists them; 4 has a rule, which gave `slides`."""
        by_rule = [SLIDING if sliding else FULL for sliding in slides]
        types = self.values.get("layer_types") or by_rule
        fits = isinstance(types, list) and len(types) == len(by_rule)
        if not fits or any(each not in (FULL, SLIDING) for each in types):
            raise self.unsupported("layer_types")
        return types
