"""Ids for headings and glossary terms, in any script."""

import re
import unicodedata
from collections import Counter
from html import unescape
from xml.etree.ElementTree import Element

from markdown import Markdown

from attention_lab.site.markdown.formulas import ACCENTS
from attention_lab.site.markdown.lesson import Heading, Lesson
from attention_lab.site.markdown.plain import NOTE_MARK, plain_text

OWN_ID = re.compile(r"\{#([\w-]+)\}$")
TAGS = {"h1", "h2", "h3", "h4", "h5", "h6", "dt"}


def slug(text: str) -> str:
    """`¿Qué es √d?` gives `qué-es-d`. Marks stay, since many scripts write vowels with them."""
    kept = (c for c in text.lower() if c in "-_ " or unicodedata.category(c)[0] in "LNM")
    return "-".join("".join(kept).split()) or "section"


def name_headings(root: Element, md: Markdown, lesson: Lesson) -> None:
    """Give each heading an id that no lab has, and lift out an <h1> that opens the lesson."""
    elements = [element for element in root.iter() if element.tag in TAGS]
    for element in elements:
        if own := _take_own_id(element):
            with lesson.wherever(re.escape(f"{{#{own}}}")):
                lesson.claim(own, None)
            element.set("id", own)
    tried: Counter[str] = Counter()
    for element in elements:
        markup = _markup(element, md)
        if "id" not in element.attrib:
            name = base = slug(_characters(markup))
            while name in lesson.ids:
                tried[base] += 1
                name = f"{base}-{tried[base] + 1}"
            element.set("id", name)
            lesson.claim(name, None)
        if element.tag != "dt":
            level = int(element.tag[1])
            lesson.headings.append(Heading(level, element.attrib["id"], plain_text(markup)))
    if len(root) and root[0].tag == "h1":
        lesson.heading = _markup(root[0], md)
        root.remove(root[0])


def _characters(html: str) -> str:
    """What an id is made from. Links lead to ids, so this stays as it is, however text is shown."""
    html = NOTE_MARK.sub("", html)
    for combining, stand_in in ACCENTS.items():
        html = html.replace(stand_in, combining)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def _take_own_id(element: Element) -> str | None:
    """Remove a closing `{#name}` from a heading, and return the name."""
    holder, part = (element[-1], "tail") if len(element) else (element, "text")
    text = getattr(holder, part) or ""
    if match := OWN_ID.search(text):
        setattr(holder, part, text[: match.start()].rstrip())
    return match[1] if match else None


def _markup(element: Element, md: Markdown) -> str:
    return unstash(md.serializer(element), md).strip()


def unstash(html: str, md: Markdown) -> str:
    """Put back the formulas and other markup that Python-Markdown has set aside."""
    for postprocessor in md.postprocessors:
        html = postprocessor.run(html)
    return html
