"""Which files are lessons, and which may be written into a page."""

import os

import pytest

USES = {
    "image": {"a.md": "![a]({})"},
    "download": {"a.md": "[a]({})"},
    "excerpt": {"a.md": "```excerpt\nfile = '{}'\n```"},
    "sentences": {"a.md": "```lab heads\nmodel = 'any/model'\nsentences_file = '{}'\n```"},
    "style sheet": {"a.md": "A", "site.toml": "css = '{}'"},
    "url": {"a.md": "A", "site.toml": "css = 'a {{ background: url({}) }}'"},
}


def using(use, path):
    return {name: text.format(path) for name, text in USES[use].items()}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../.env.png", "starts with a dot"),
        ("../.git/a.png", "starts with a dot"),
        ("_unit/a.png", "folder of draft lessons"),
        ("to-draft.png", "it is a draft"),
        ("to-dot.png", "starts with a dot"),
        ("to-folder/a.png", "starts with a dot"),
    ],
)
def test_dot_files_and_drafts_stay_out(site, use, path, cause):
    names = "../.env.png ../.git/a.png _unit/a.png _unit/deep/b.md _draft.md"
    site.write(dict.fromkeys(names.split(), "secret"))
    links = {"to-draft.png": "_draft.md", "to-dot.png": "../.env.png", "to-folder": "../.git"}
    for name, target in links.items():
        (site.root / "content" / name).symlink_to(target)
    assert any(cause in fault for fault in site.faults(using(use, path), offline=True))


@pytest.mark.parametrize("name", ["_b.md", "_b.md~", "_unit/b.md", "../.env"])
def test_nor_by_their_own_names_or_as_linked_lessons(site, name):
    assert "never published" in site.faults({name: "secret"} | using("excerpt", name))[0]
    site.faults(using("download", name))
    (site.root / "content/c.md").symlink_to(name)
    assert "never published" in site.faults("A")[0]


def test_an_underscore_on_images_or_code_makes_no_draft(site):
    files = {"_img/a.png": "png", "_code/README.md": "Hi", "_code/__init__.py": "mine = 1"}
    lesson = "![a](./_img/a.png)\n```excerpt\nfile = '../content/_code/__init__.py'\n```"
    assert "mine = 1" in site.write(files).text(lesson)


def test_case_counts_where_the_disk_ignores_it(site, monkeypatch):
    site.write({"a.md": "![a](Figure.png)", "figure.png": "png"})
    for name in "stat", "lstat":
        real = getattr(os, name)

        def ignoring_case(path, real=real, **options):
            return real(os.fsdecode(path).replace("Figure", "figure"), **options)

        monkeypatch.setattr(os, name, ignoring_case)
    assert (site.root / "content/Figure.png").is_file()
    [fault] = site.faults({})
    assert 'Mind the case: it is "figure.png"' in fault


def test_litter_and_a_models_papers_are_no_lessons(site):
    junk = "~$a.md a_BASE_12.md a.md~ .#a.md m/README.md m/onnx/LICENSE.md tf/README.md"
    site.write(dict.fromkeys(junk.split(), b"\xff\0"))
    site.write({"m/config.json": '{"model_type": "bert"}', "tf/saved_model.pb": ""})
    site.build({"a.md": "A", "m/about.md": "B", "unit/config.json": "{}", "unit/README.md": "C"})
    pages = {name for name in site.snapshot() if name.endswith(".html")}
    assert pages == {"index.html", "a.html", "m/about.html", "unit/README.html"}


def test_the_front_page_may_have_a_capital(site):
    site.build({"Index.md": "Welcome", "a.md": "[Home](Index.md)"})
    assert "Welcome" in site.page("index.html") and 'href="index.html"' in site.body()
    assert "would both become index.html" in site.faults({"index.md": "Again"})[0]


def test_a_lesson_in_the_way_of_a_front_page(site):
    [fault] = site.faults({"a.es.md": "Uno", "es/index.md": "One"})
    assert fault.startswith("content/es/index.md: ") and "index.es.md" in fault


def test_a_name_that_is_not_utf8(site):
    files = {os.fsdecode(b"caf\xe9.md"): "A", os.fsdecode(b"\xe9.png"): "", "a.md": "![](zzz)"}
    name, missing = site.faults(files)
    assert name.startswith(r"content/caf\xe9.md: this name is not UTF-8")
    assert r"\xe9.png" in missing
