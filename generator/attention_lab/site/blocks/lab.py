"""The `lab` block, and the bare page that lets other sites embed it."""

from contextlib import suppress
from urllib.parse import quote

from markupsafe import Markup

from attention_lab.faults import Fault
from attention_lab.labs import Lab
from attention_lab.site.markdown.lesson import Lesson
from attention_lab.site.sources.fences import Fence
from attention_lab.site.theme.document import bare_page, lab_markup

SNIPPET = Markup(
    '<iframe src="{url}" title="{title}" width="100%" height="820" style="border:0" '
    'loading="lazy" sandbox="allow-scripts allow-downloads"></iframe>'
)


def add_lab(fence: Fence, id: str, opened: Lab | Fault, lesson: Lesson) -> None:
    """Make a lab known to its lesson, before any block or link can refer to it."""
    if isinstance(opened, Fault):
        lesson.failed.add(id)
        with suppress(Fault):
            lesson.claim(id, fence.line)
        raise Fault.of(opened.problems)
    lesson.claim(id, fence.line)
    lesson.labs[fence.line] = opened
    lesson.needs.add_lab(opened, lesson.project.bulk)


def render(fence: Fence, lesson: Lesson) -> str:
    lab, project, route = lesson.labs.get(fence.line), lesson.project, lesson.route
    if lab is None:
        return ""  # its faults are listed already
    html = lab_markup(project.theme, project.bulk, lab, route.lang, page=route.out)
    lesson.weigh(html)
    embed = project.settings.embed if lesson.front.embed is None else lesson.front.embed
    return str(html) + (_embed(lab, html, lesson) if embed else "")


def _embed(lab: Lab, markup: Markup, lesson: Lesson) -> str:
    """Make the lab's bare page, and return the snippet that frames it."""
    project, route = lesson.project, lesson.route
    out = f"embed/{route.out.removesuffix('.html')}/{lab.id}.html"
    title = lab.caption or lesson.strings["attention"]
    lesson.embeds[out] = bare_page(
        project.theme,
        project.bulk,
        lab,
        markup,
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
