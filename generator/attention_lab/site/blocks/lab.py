"""The `lab` block, and the bare page that lets other sites embed it."""

import re
from contextlib import suppress
from urllib.parse import quote

from markupsafe import Markup

from attention_lab.faults import Fault, suggest
from attention_lab.labs import KINDS, Context, Lab, make_lab
from attention_lab.site.markdown.lesson import Lesson
from attention_lab.site.sources.fences import Fence
from attention_lab.site.theme.document import bare_page, lab_markup

ID = re.compile(r"""^\s*id\s*=\s*["'“‘]?([^"'”’\s]+)""", re.MULTILINE)
SNIPPET = Markup(
    '<iframe src="{url}" title="{title}" width="100%" height="820" style="border:0" '
    'loading="lazy" sandbox="allow-scripts allow-downloads"></iframe>'
)


def prepare(fence: Fence, lesson: Lesson) -> None:
    project = lesson.project
    default_id = f"lab-{len(lesson.labs) + len(lesson.failed) + 1}"
    context = Context(
        store=project.store,
        read_text=lesson.read_text,
        folder=lesson.folder,
        encoder=project.flags.encoder,
        offline=project.flags.offline,
        max_page_bytes=int(project.settings.max_page_mb * 1e6),
        note=lambda line: project.note(f"{lesson.route.name}:{fence.line}: {line}"),
        batches=project.batches,
        # A preview answers for one saved lesson, and should not wait for others.
        later_labs=lambda: (
            () if project.flags.live else project.lookahead.labs(project.catalogue, lesson.route)
        ),
    )
    try:
        if not fence.argument:
            raise Fault(f"name the kind of lab after ```lab. {suggest('', KINDS)}")
        key = (fence.argument, fence.body, default_id)
        lab = lesson.cached(key, lambda: make_lab(fence.argument, fence.body, context, default_id))
    except Fault:
        # Links to this lab are not wrong just because the lab is.
        id = match[1] if (match := ID.search(fence.body)) else default_id
        lesson.failed.add(id)
        with suppress(Fault):
            lesson.claim(id, fence.line)
        raise
    lesson.claim(lab.id, fence.line)
    lesson.labs[fence.line] = lab
    lesson.needs.add_lab(lab, project.bulk)


def render(fence: Fence, lesson: Lesson) -> str:
    lab, project = lesson.labs[fence.line], lesson.project
    html = str(lab_markup(project.theme, lab, lesson.route.lang))
    lesson.weigh(html)
    embed = project.settings.embed if lesson.front.embed is None else lesson.front.embed
    return html + _embed(lab, lesson) if embed else html


def _embed(lab: Lab, lesson: Lesson) -> str:
    """Make the lab's bare page, and return the snippet that frames it."""
    project, route = lesson.project, lesson.route
    out = f"embed/{route.out.removesuffix('.html')}/{lab.id}.html"
    title = lab.caption or lesson.strings["attention"]
    lesson.embeds[out] = bare_page(
        project.theme,
        project.bulk,
        lab,
        lang=route.lang,
        title=title,
        live=project.flags.live,
        own_css=project.settings.css,
        max_page_mb=project.settings.max_page_mb,
    )
    lesson.needs.styles.append("embed.css")
    lesson.needs.run.append("page/embed.js")
    href = route.href(out)
    url = project.settings.url and project.settings.url + quote(out)
    snippet = str(SNIPPET.format(url=url or href, title=title))
    return project.theme.render(
        "embed.html", t=lesson.strings, href=href, relative=not url, snippet=snippet
    )
