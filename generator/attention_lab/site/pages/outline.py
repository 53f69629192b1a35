"""How a site's pages relate: their order, their translations and their menus."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from attention_lab.site.pages.draft import Summary
from attention_lab.site.project import Project
from attention_lab.site.sources.catalogue import Route

# A page lists only this many others, so that its size does not grow with the site's.
NEARBY = 24
IN_HEADER = 3


class NavLink(NamedTuple):
    text: str
    href: str
    current: bool = False
    lang: str = ""
    number: int = 0


class Outline:
    def __init__(self, project: Project, summaries: Iterable[Summary]) -> None:
        self.project = project
        self.summaries = {summary.route.out: summary for summary in summaries}
        self.lessons: dict[str, list[Summary]] = defaultdict(list)  # by language, in reading order
        self.others: dict[str, list[Summary]] = defaultdict(list)  # such as a glossary
        self.numbers: dict[str, int] = {}  # of each lesson, from 1
        for summary in sorted(self.summaries.values(), key=self._place):
            if summary.front.card:
                self.lessons[summary.route.lang].append(summary)
                self.numbers[summary.route.out] = len(self.lessons[summary.route.lang])
            elif summary.route.key != "index":
                self.others[summary.route.lang].append(summary)

    def _place(self, summary: Summary) -> tuple[Any, ...]:
        """Sort by `order`, which a translation may leave to its original, then by path."""
        route = summary.route
        original = self._summary(route.key, self.project.settings.language) or summary
        order = summary.front.order if summary.front.order < float("inf") else original.front.order
        parts = re.split(r"([0-9]+)", route.folder + "/" if route.is_index else route.key)
        natural = [int(part) if i % 2 else part.casefold() for i, part in enumerate(parts)]
        return order, natural, route.out

    def _summary(self, key: str, lang: str) -> Summary | None:
        route = self.project.catalogue.routes.get((key, lang))
        return self.summaries[route.out] if route else None

    def _home(self, lang: str) -> Summary:
        return self.summaries[self.project.catalogue.routes["index", lang].out]

    def site_title(self, lang: str) -> str:
        title = self.project.settings.words(lang)["title"] or self._home(lang).front.title
        return title or self.project.theme.strings(lang)["page"]["lessons"]

    def listed_on(self, page: Route) -> list[Summary]:
        """The lessons in a page's folder and below; all, for a generated index with none."""
        prefix = page.folder and f"{page.folder}/"
        lessons = self.lessons[page.lang] or [e for own in self.lessons.values() for e in own]
        return [summary for summary in lessons if summary.route.key.startswith(prefix)]

    def navigation(self, page: Route) -> dict[str, Any]:
        def link(summary: Summary) -> NavLink:
            out = summary.route.out
            number = self.numbers.get(out, 0)
            return NavLink(summary.front.title, page.href(out), out == page.out, number=number)

        lessons, others = self.lessons[page.lang], self.others[page.lang]
        number = self.numbers.get(page.out, 0)
        first = max(0, min(number - NEARBY // 2, len(lessons) - NEARBY))
        return {
            "home": NavLink(self.site_title(page.lang), page.href(self._home(page.lang).route.out)),
            "lessons": [link(summary) for summary in lessons[first : first + NEARBY]],
            "count": len(lessons),
            "number": number,
            "others": [link(summary) for summary in others[:IN_HEADER]],
            "more": [link(e) for e in others[IN_HEADER : None if page.key == "index" else NEARBY]],
            "previous": link(lessons[number - 2]) if number > 1 else None,
            "next": link(lessons[number]) if 0 < number < len(lessons) else None,
            "languages": [
                self._switch(page, lang)
                for lang in self.project.catalogue.languages
                if lang != page.lang
            ],
        }

    def _switch(self, page: Route, lang: str) -> NavLink:
        """A link to this page in another language, or else to that language's front page."""
        theme = self.project.theme
        name = (
            self.project.settings.words(lang).get("name") or theme.strings(lang)["page"]["language"]
        )
        if name == theme.strings("en")["page"]["language"] and lang.partition("-")[0] != "en":
            name = lang.upper()
        target = self._summary(page.key, lang) or self._home(lang)
        return NavLink(name, page.href(target.route.out), lang=lang)
