"""`build` and `check`: render every page, and only then write any."""

import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from attention_lab.faults import Fault, Faults
from attention_lab.site.output.publish import publish, refuse_overlap
from attention_lab.site.output.spool import Spool
from attention_lab.site.pages.draft import Summary, draft
from attention_lab.site.pages.layout import Card, finish
from attention_lab.site.pages.outline import Outline
from attention_lab.site.project import Flags, Project

StrPath = str | os.PathLike[str]


def build(
    site: StrPath = ".",
    *,
    out: StrPath | None = None,
    encoder: str | None = None,
    recompute: bool = False,
    offline: bool = False,
    zip: bool = False,
) -> list[Path]:
    """Build `site`/content into `out`, by default `site`/dist, and return the pages' paths.

    Raises `Fault`, which lists every problem, and then leaves the output as it was.
    """
    faults = Faults()
    project = Project(Path(site), Flags(encoder, offline, recompute), faults)
    folder = Path(site, "dist") if out is None else Path(out)
    inputs = [project.content, project.files.root / "site_templates"]
    refuse_overlap(folder, inputs)
    with _spool() as pages:
        _render(project, pages, faults)
        refuse_overlap(folder, filter(Path.is_file, project.files.seen))
        publish(pages, folder, archive=zip)
    if not (encoder or offline):  # under those, the usual entries go unused
        with suppress(OSError):  # such as read-only sources; the site is built all the same
            project.store.prune()
    return [folder / name for name in pages]


def check(site: StrPath = ".", *, encoder: str | None = None, offline: bool = False) -> int:
    """Do all that `build` does but write. Returns the number of pages, or raises `Fault`."""
    faults = Faults()
    project = Project(Path(site), Flags(encoder, offline, bake=False), faults)
    with _spool() as pages:
        _render(project, pages, faults)
    return len(list(pages))


def _render(project: Project, pages: Spool, faults: Faults) -> None:
    with _spool() as drafts, _spool() as pictures, _spool() as blobs:

        def card(summary: Summary) -> Card:
            out = summary.route.out
            return Card(pictures[out].decode(), pages.size(out))

        summaries = []
        for route in project.catalogue.routes.values():
            summary, bulk = draft(project, route)
            summaries.append(summary)
            pictures[route.out] = bulk.picture.encode()
            # Large data is kept apart, since lessons and their translations often share it.
            for name, blob in bulk.needs.blobs.items():
                if name not in blobs:
                    blobs[name] = blob.encode()
            bulk.needs.blobs = dict.fromkeys(bulk.needs.blobs, "")
            drafts[route.out] = pickle.dumps(bulk)  # private to this process
        outline = Outline(project, summaries)
        outline.check(faults)
        # Cards give the sizes of finished pages, so the pages that hold them come last.
        for summary in sorted(summaries, key=lambda summary: summary.lists_lessons):
            with faults.at(summary.route.name):
                bulk = pickle.loads(drafts[summary.route.out])
                bulk.needs.blobs = {name: blobs[name].decode() for name in bulk.needs.blobs}
                pages[summary.route.out] = finish(outline, summary, bulk, card)
                for name, embed in bulk.embeds.items():
                    pages[name] = embed
    faults.raise_any()


@contextmanager
def _spool() -> Iterator[Spool]:
    try:
        with TemporaryFile() as file:
            yield Spool(file)
    except OSError as error:
        where = error.filename or "the temporary folder"
        raise Fault(f"cannot use {where}: {error.strerror or error}.") from error
