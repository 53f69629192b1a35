"""What a lab may know of the site around it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from attention_lab.faults import Fault

MAX_PAGE_BYTES = 100_000_000


def _no_files(path: str, *limit: int) -> NoReturn:
    raise Fault(f'"{path}" cannot be read without a site. Pass the text itself.')


@dataclass(frozen=True)
class Context:
    # These take a path as the lesson writes it; the second also a limit in bytes.
    read_text: Callable[[str], str] = _no_files
    read_bytes: Callable[[str, int], bytes] = _no_files
    top: Path = Path()  # the site's content/
    folder: str = ""  # the lesson's, from `top`. Local models are relative to it.
    encoder: str | None = None  # overrides every lab's own
    offline: bool = False
    predicts: bool = False  # whether a lab does so unasked, if its model has an output head
    max_page_bytes: int = MAX_PAGE_BYTES
    reserved: dict[Hashable, float] = field(default_factory=dict)  # bytes of the lesson's page

    def reserve(self, sizes: Mapping[Hashable, float], advice: list[str]) -> None:
        """Refuse numbers that would take the page past its limit. What labs share has one name."""
        size = sum({**self.reserved, **sizes}.values())
        if size > self.max_page_bytes:
            raise Fault(
                f"this page would take about {size / 1e6:,.1f} MB, past the limit of "
                f"{self.max_page_bytes / 1e6:,g} MB. To shrink it: {'; '.join(advice)}. "
                "Or raise the limit (max_page_mb in site.toml, --max-size for show)."
            )
        self.reserved.update(sizes)
