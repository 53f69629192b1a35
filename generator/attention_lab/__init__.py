"""Attention Lab: self-contained pages that teach attention with real numbers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from attention_lab.api.numbers import head_scores, run
    from attention_lab.api.page import Page
    from attention_lab.api.result import Result
    from attention_lab.api.show import show, show_attention
    from attention_lab.faults import Fault
    from attention_lab.site.build import build, check

__all__ = [
    "Fault",
    "Page",
    "Result",
    "build",
    "check",
    "head_scores",
    "run",
    "show",
    "show_attention",
]

# Each name is imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "Fault": "faults",
    "Page": "api.page",
    "Result": "api.result",
    "build": "site.build",
    "check": "site.build",
    "head_scores": "api.numbers",
    "run": "api.numbers",
    "show": "api.show",
    "show_attention": "api.show",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
