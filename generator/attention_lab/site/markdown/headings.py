"""Ids for headings and glossary terms, in any script."""

import re
import unicodedata
from html import unescape
from itertools import count
from xml.etree.ElementTree import Element

from markdown import Markdown

from attention_lab.site.markdown.lesson import Heading, Lesson

OWN_ID = re.compile(r"\s*\{#([\w-]+)\}$")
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
    for element in elements:
        text = plain_text(_markup(element, md))
        if "id" not in element.attrib:
            base = slug(text)
            names = (f"{base}-{n}" if n > 1 else base for n in count(1))
            element.set("id", next(name for name in names if name not in lesson.ids))
            lesson.claim(element.attrib["id"], None)
        if element.tag != "dt":
            lesson.headings.append(Heading(int(element.tag[1]), element.attrib["id"], text))
    if len(root) and root[0].tag == "h1":
        lesson.heading = _markup(root[0], md)
        root.remove(root[0])


def plain_text(html: str) -> str:
    html = re.sub(r'<sup id="fnref.*?</sup>', "", html).replace("<msqrt>", "√")
    text = unescape(re.sub(r"<[^>]*>", "", html))
    return " ".join(re.sub("[\u2061-\u2064]", "", text).split())


def _take_own_id(element: Element) -> str | None:
    """Remove a closing `{#name}` from a heading, and return the name."""
    holder, part = (element[-1], "tail") if len(element) else (element, "text")
    text = getattr(holder, part) or ""
    if match := OWN_ID.search(text):
        setattr(holder, part, text[: match.start()])
    return match[1] if match else None


def _markup(element: Element, md: Markdown) -> str:
    return unstash(md.serializer(element), md).strip()


def unstash(html: str, md: Markdown) -> str:
    """Put back the formulas and other markup that Python-Markdown has set aside."""
    for postprocessor in md.postprocessors:
        html = postprocessor.run(html)
    return html
