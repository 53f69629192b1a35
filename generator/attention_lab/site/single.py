"""One page for one text, with no site: `show` and `show_attention`."""

import os
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path
from textwrap import shorten
from typing import Any

from attention_lab.faults import Fault, suggest
from attention_lab.labs import Context, Lab
from attention_lab.site.output.bulk import Bulk
from attention_lab.site.output.ours import save_page
from attention_lab.site.sources.files import nfc
from attention_lab.site.theme.document import MAX_PAGE_MB, bare_page
from attention_lab.site.theme.theme import Theme


class Page:
    """A self-contained HTML page. As the last value of a notebook cell, it displays itself."""

    def __init__(self, data: bytes, title: str) -> None:
        self._data = data
        self.title = title

    @property
    def html(self) -> str:
        return self._data.decode()

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the page, whole or not at all, and return its path. It replaces only our own."""
        save_page(Path(path), self._data)
        return Path(path)

    def __repr__(self) -> str:
        return f"<Page {self.title!r}, {len(self._data) / 1e6:.2f} MB>"

    def _repr_html_(self) -> str:
        # The frame keeps our styles and ids apart from the notebook's; page/frame.js sizes it.
        return (
            f'<iframe title="{escape(self.title)}" srcdoc="{escape(self.html)}" '
            'style="display:block;width:100%;height:720px;border:0"></iframe>'
        )


def show(
    text: str | Sequence[str],
    model: str | os.PathLike[str],
    *,
    title: str | None = None,
    lang: str = "en",
    offline: bool = False,
    max_page_mb: float = MAX_PAGE_MB,
    **options: Any,
) -> Page:
    """Run `model` on a text, or on each of several, and return a page of all its heads.

    `model` is a Hugging Face name or a folder. `options` are those of a `heads` lab, such as
    `layers=[4, 5]`, `head="4.11"`, `query="it"` or `words=True`.
    """
    from attention_lab.labs.heads import heads_lab

    theme = _theme(lang)
    texts = list(text) if isinstance(text, Sequence) and not isinstance(text, str) else [text]
    sentences = [nfc(one).strip() if isinstance(one, str) else one for one in texts]
    context = Context(offline=offline, max_page_bytes=_bytes(max_page_mb))
    lab = heads_lab({"model": os.fspath(model), "sentences": sentences, **options}, context)
    title = title or shorten(sentences[0][:200], 80, placeholder="…")
    return _page(theme, lab, title, lang, max_page_mb)


def show_attention(
    attentions: Any,
    tokens: Sequence[str],
    *,
    key_tokens: Sequence[str] | None = None,
    name: str | None = None,
    title: str | None = None,
    lang: str = "en",
    max_page_mb: float = MAX_PAGE_MB,
    **state: Any,
) -> Page:
    """Return a page of attention weights computed elsewhere, as `transformers` returns them.

    `key_tokens` labels the columns of cross-attention, `name` credits the model, and `state`
    says how the lab opens, such as `head="2.0"`.
    """
    from attention_lab.labs.tensors import tensor_lab

    theme, limit = _theme(lang), _bytes(max_page_mb)
    lab = tensor_lab(
        attentions, tokens, key_tokens=key_tokens, name=name, max_page_bytes=limit, **state
    )
    title = title or name or theme.strings(lang)["page"]["attention"]
    return _page(theme, lab, title, lang, max_page_mb)


@cache
def _theme(lang: str) -> Theme:
    theme = Theme()
    if lang.partition("-")[0] not in theme.languages():
        choices = suggest(lang, sorted(theme.languages()))
        raise Fault(f'the controls have no language "{lang}". {choices}')
    return theme


def _bytes(max_page_mb: float) -> int:
    if not 0 < max_page_mb < float("inf"):
        raise Fault(f"the size limit must be a number of MB above 0, not {max_page_mb}.")
    return int(max_page_mb * 1e6)


def _page(theme: Theme, lab: Lab, title: str, lang: str, max_page_mb: float) -> Page:
    bulk = Bulk()
    marked = bare_page(theme, bulk, lab, lang=lang, title=title, max_page_mb=max_page_mb)
    return Page(bulk.whole(marked), title)
