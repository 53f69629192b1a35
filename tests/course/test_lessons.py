"""What every lesson has, in both languages."""

import re
import tomllib
from collections import Counter

import pytest

from attention_lab.site.theme.theme import OURS
from course.lessons import CONTENT, FENCE, LESSONS, PAGES, source

each_language = pytest.mark.parametrize("lang", ["en", "es"])


def built(course, name, lang):
    return course / "dist" / ("" if lang == "en" else lang) / f"{name}.html"


def features(text):
    """The blocks in order, and how many there are of each kind of link, heading and formula."""
    blocks = [
        (info, body if info == "excerpt" else tomllib.loads(body).get("id"))
        for info, body in FENCE.findall(text)
    ]
    links = re.findall(r"\]\(((?:lab|weight|strongest):\w+|[\w-]+\.md)", text)
    return blocks, Counter(links + re.findall(r"^(#+ |\$\$|: )", FENCE.sub("", text), re.M))


def test_there_are_eight_lessons_and_no_stray_translation():
    assert [name[0] for name in LESSONS] == list("12345678")
    assert sorted(path.name.split(".")[0] for path in CONTENT.glob("*.es.md")) == PAGES


@pytest.mark.parametrize("name", PAGES)
def test_spanish_has_the_same_features(name):
    assert features(source(name, "es")) == features(source(name))


@each_language
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_opens_on_a_lab_and_has_every_part(name, lang):
    text = source(name, lang)
    assert re.search(r"^# .*\n\n```lab ", text, re.M)
    for part in "](lab:", "](weight:", "$$", "```excerpt", "```exercise", "[[expect]]":
        assert part in text


@each_language
@pytest.mark.parametrize("name", PAGES)
def test_page_size(course, name, lang):
    limit = {"3-embeddings": 7e6, "7-gpt2": 600e3, "8-your-sentence": 30e6}.get(name, 400e3)
    assert built(course, name, lang).stat().st_size < limit


@each_language
def test_the_vocabulary_is_credited_in_its_page(course, lang):
    page = built(course, "3-embeddings", lang).read_text(encoding="utf-8")
    assert all(part in page for part in ("wordfreq", "Robyn Speer", "CC BY-SA 4.0"))


def test_figures_have_the_same_strings_and_slots_in_spanish():
    def slots(lang):
        strings = tomllib.loads((OURS / f"strings/figure.{lang}.toml").read_text("utf-8"))["lab"]
        return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in strings.items()}

    assert slots("es") == slots("en")


@each_language
def test_every_lab_link_works_in_the_page(course, visit, lang):
    follow = """async () => {
      const links = [...document.querySelectorAll("a[data-lab]")];
      for (const { dataset } of links) {
        await document.getElementById(dataset.lab).reset(JSON.parse(dataset.state));
      }
      return links.length;
    }"""
    for name in ["index", *LESSONS]:
        page = visit(built(course, name, lang).as_uri())
        assert page.evaluate(follow) >= source(name, lang).count("](lab:") > 0
        assert page.locator(".lab-failure").count() == 0
        page.close()
