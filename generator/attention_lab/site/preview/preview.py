"""A site held in memory for `serve`, redoing only what a change touches."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from attention_lab.faults import Faults
from attention_lab.labs import Lab
from attention_lab.site.output.bulk import Bulk
from attention_lab.site.pages.crosscheck import crosscheck
from attention_lab.site.pages.draft import Draft, Summary, draft
from attention_lab.site.pages.layout import Card, finish
from attention_lab.site.pages.outline import Outline
from attention_lab.site.project import Flags, Project
from attention_lab.site.sources.catalogue import Route
from attention_lab.site.sources.files import Stamp, changed, stamp

Seen = dict[Path, Stamp]


@dataclass
class Kept:
    """A rendered lesson, and the files that it and each of its labs read."""

    summary: Summary
    draft: Draft
    seen: Seen
    labs: dict[tuple[str, ...], tuple[Lab, Seen]]
    card: Card | None = None


class Preview:
    def __init__(self, root: Path, flags: Flags) -> None:
        self.root, self.flags = root, flags
        self.bulk = Bulk()  # which outlasts a project, as the labs that are kept do
        self.project: Project | None = None
        self.outline: Outline | None = None
        self.kept: dict[str, Kept] = {}
        self._look: Seen = {}  # what every page depends on: settings, styles and templates
        self._folders: Seen = {}  # which change when a lesson comes or goes
        self._settings_faults = Faults()

    def stale(self) -> bool:
        watched = self._look, self._folders, *(kept.seen for kept in self.kept.values())
        return any(map(changed, watched))

    def refresh(self) -> None:
        """Catch up with the files. Raises a Fault that lists all the site's problems."""
        content, faults = self.root / "content", Faults()
        self._folders = {path: stamp(path) for path in _walk(content) if not path.is_file()}
        before = self.project.catalogue.routes if self.project else {}
        if self.project is None or changed(self._look):
            self.project, before = None, {}
            paths = [content / "site.toml", *_walk(self.root / "site_templates")]
            self._look, self._settings_faults = {path: stamp(path) for path in paths}, Faults()
            kept, self.kept = self.kept, {}
            self.project = Project(self.root, self.flags, self.bulk, self._settings_faults)
            self._look |= self.project.files.seen
            self.kept = kept
        project = self.project
        faults.problems += self._settings_faults.problems
        project.catalogue = project.list_pages(faults)
        same_pages = project.catalogue.routes == before  # else any link may have broken or healed
        old, self.kept = self.kept, {}
        for route in project.catalogue.routes.values():
            was = old.get(route.out)
            current = was if was and same_pages and not changed(was.seen) else None
            self.kept[route.out] = current or _render(project, route, was)
        self.outline = Outline(project, (kept.summary for kept in self.kept.values()))
        crosscheck(self.outline.summaries, faults)
        faults.raise_any()

    def page(self, out: str) -> bytes | None:
        """The HTML at a path of the built site."""
        marked = self._marked(out)
        return marked and self.bulk.whole(marked)

    def _marked(self, out: str) -> bytes | None:
        if self.outline and (kept := self.kept.get(out)):
            return finish(self.outline, kept.summary, kept.draft, self._card)
        return next(
            (k.draft.embeds[out] for k in self.kept.values() if out in k.draft.embeds), None
        )

    def _card(self, summary: Summary) -> Card:
        kept = self.kept[summary.route.out]
        if kept.card is None:
            kept.card = Card(
                kept.draft.picture, self.bulk.size(self._marked(summary.route.out) or b"")
            )
        return kept.card


def _render(project: Project, route: Route, was: Kept | None) -> Kept:
    labs = {}

    def cached(key: tuple[str, ...], make: Callable[[], Lab]) -> Lab:
        known = was.labs.get(key) if was else None
        if known is None or changed(known[1]):
            with project.files.watching() as read:
                known = make(), read
        project.files.seen.update(known[1])
        labs[key] = known
        return known[0]

    with project.files.watching() as seen:
        summary, drafted = draft(project, route, cached)
    return Kept(summary, drafted, seen, labs)


def _walk(top: Path) -> list[Path]:
    """A folder and all that is in it, but for hidden names such as .baked."""
    paths = [top]
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(folder, name) for name in folders + files if not name.startswith(".")]
    return paths
