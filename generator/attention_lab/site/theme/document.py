"""One self-contained HTML document: a template with its styles and scripts inside it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from attention_lab.faults import Fault
from attention_lab.labs import Lab
from attention_lab.labs.context import MAX_PAGE_BYTES
from attention_lab.site.theme.bundle import bundle
from attention_lab.site.theme.theme import Theme

MAX_PAGE_MB = MAX_PAGE_BYTES / 1e6
# Scripts may be many megabytes, which Jinja would copy several times. This holds their place.
SCRIPTS = "\ufdd0scripts\ufdd0"
LAB_STYLES = ("lab.css", "lab-controls.css", "lab-views.css")
RIGHT_TO_LEFT = {"ar", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}


@dataclass
class Needs:
    """What a page must carry besides its markup."""

    styles: list[str] = field(default_factory=list)  # below site_templates/css/
    carry: list[str] = field(default_factory=list)  # modules below site_templates/js/
    run: list[str] = field(default_factory=list)  # modules to import as the page loads
    blobs: dict[str, str] = field(default_factory=dict)

    def add_lab(self, lab: Lab) -> None:
        self.styles += [*LAB_STYLES, "lab-panels.css", *lab.styles]
        self.carry += lab.modules
        self.blobs.update(lab.blobs)


def policy(*, live: bool = False) -> str:
    """The content security policy: no requests, save a preview's to its own server."""
    return (
        "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; "
        "script-src 'unsafe-inline' data: blob:; worker-src blob: data:; img-src data: blob:; "
        "font-src data: blob:; connect-src data: blob:" + (" 'self'" if live else "")
    )


def document(
    theme: Theme,
    template: str,
    needs: Needs,
    *,
    lang: str,
    styles: Iterable[str] = (),
    own_css: str = "",
    live: bool = False,
    max_page_mb: float = MAX_PAGE_MB,
    **values: Any,
) -> bytes:
    """Render a whole page, in UTF-8. `styles` are the template's own; `own_css` is the site's."""
    strings = theme.strings(lang)
    sheets = dict.fromkeys(["theme.css", "base.css", *styles, *needs.styles])
    css = "\n".join([*map(theme.css, sheets), own_css])
    scripts = ""
    if needs.carry or needs.run:
        carry, run = dict.fromkeys(needs.carry), dict.fromkeys(needs.run)
        scripts = bundle(
            theme.read, carry=carry, run=run, strings=strings["lab"], blobs=needs.blobs
        )
    html = theme.render(
        template,
        lang=lang,
        direction="rtl" if lang.partition("-")[0] in RIGHT_TO_LEFT else "ltr",
        policy=Markup(policy(live=live)),
        css=Markup(re.sub("(?i)</(?=style)", r"<\\/", css)),
        scripts=SCRIPTS,
        strings=strings,
        **values,
    )
    page = scripts.encode().join(html.encode().rsplit(SCRIPTS.encode(), 1))
    if (size := len(page) / 1e6) > max_page_mb:
        raise Fault(
            f"the page would be {size:.3g} MB, over the limit of {max_page_mb:g} MB. "
            "Put less on it, or raise max_page_mb (--max-size for `show`)."
        )
    return page


def lab_markup(theme: Theme, lab: Lab, lang: str) -> Markup:
    return Markup(theme.render("lab.html", lab=lab, strings=theme.strings(lang)))


def bare_page(theme: Theme, lab: Lab, *, lang: str, **values: Any) -> bytes:
    """A page that is one lab and nothing else, and fits itself to a frame."""
    needs = Needs(run=["page/frame.js"])
    needs.add_lab(lab)
    body = lab_markup(theme, lab, lang)
    return document(theme, "bare.html", needs, lang=lang, body=body, **values)
