"""A build, `show` and `save` replace only what is theirs."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import attention_lab
from attention_lab.cli import main

LESSONS = {"a.md": "# Cats\n\nCats sit on mats.\n\nThey also purr.", "b.md": "# Dogs\n\nThey bark."}


@pytest.fixture
def pub(site, tmp_path, monkeypatch):
    """An output that `site` has built."""
    monkeypatch.setenv("ATTENTION_LAB_CACHE", str(tmp_path / "cache"))
    site.build(LESSONS, out=tmp_path / "pub")
    return tmp_path / "pub"


@pytest.mark.parametrize("lost", ["nothing", "receipt", "manifest"])
@pytest.mark.parametrize("name", ["a.md", "c.md"])
def test_another_site_is_refused(site, pub, tmp_path, lost, name):
    if lost == "receipt":
        shutil.rmtree(tmp_path / "cache")
    if lost == "manifest":
        (pub / ".attention-lab.json").unlink()
    before, other = site.snapshot(pub), type(site)(tmp_path / "other")
    [fault] = other.faults({name: "# Cats\n\nSomething else entirely."}, out=pub)
    assert "--replace" in fault and site.snapshot(pub) == before
    assert main(["build", str(other.root), "--out", str(pub), "--replace"]) == 0
    other.build({name: "And now this."}, out=pub)
    assert "are those of the site in" in site.faults({}, out=pub)[0]


def test_so_is_a_copy_that_has_gone_its_own_way(site, pub, tmp_path):
    copy = type(site)(shutil.copytree(site.root, tmp_path / "copy"))
    assert str(site.root) in copy.faults({"b.md": "# Wolves"}, out=pub)[0]


def test_a_site_may_change_entirely(site, pub):
    shutil.rmtree(site.root / "content")
    site.build({"site.toml": "title = 'New'", "c.md": "All new."}, out=pub)
    assert site.snapshot(pub) == site.build().snapshot()


@pytest.mark.parametrize("lost", ["place", "receipt"])
def test_a_site_that_moved_or_has_no_receipt_is_known_by_its_prose(site, pub, tmp_path, lost):
    if lost == "place":
        site = type(site)(site.root.rename(tmp_path / "moved"))
    else:
        shutil.rmtree(tmp_path / "cache")
    site.build({"site.toml": "title = 'New'", "a.md": LESSONS["a.md"] + "\n\nMore."}, out=pub)
    assert site.snapshot(pub) == site.build().snapshot()


def test_with_no_receipt_shared_lessons_do_not_vouch_for_deleting_another(site, pub, tmp_path):
    shutil.rmtree(tmp_path / "cache")
    other = type(site)(tmp_path / "other")
    assert "--replace" in other.faults({"a.md": LESSONS["a.md"], "c.md": "Mine"}, out=pub)[0]
    assert (pub / "b.html").exists()


@pytest.fixture(scope="module")
def page():
    return attention_lab.show_attention(np.eye(2), ["a", "b"])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("essay.txt", "My essay", "End the name in"),
        ("essay.html", "<!doctype html><p>My essay", "did not write this"),
        (
            "notes.html",
            'Look for <meta name="generator" content="Attention Lab">',
            "did not write this",
        ),
    ],
)
def test_a_page_replaces_no_other_file(page, tmp_path, capsys, name, text, cause):
    path = tmp_path / name
    path.write_text(text)
    with pytest.raises(attention_lab.Fault, match=cause):
        page.save(path)
    assert main(["show", "A", "--model", "no/model", "--offline", "-o", str(path)]) == 1
    assert cause in capsys.readouterr().err and path.read_text() == text


def test_a_page_replaces_one_of_ours(page, site):
    path = site.build({"a.md": "A"}).dist / "a.html"
    assert page.save(path).read_text() == page.html


def test_standard_output_may_be_a_file(page, tmp_path):
    script = "import attention_lab as a, numpy; "
    script += "a.show_attention(numpy.eye(2), ['a', 'b']).save('/dev/stdout')"
    with (tmp_path / "out").open("wb") as out:
        subprocess.run([sys.executable, "-c", script], stdout=out, check=True)
    assert (tmp_path / "out").read_text() == page.html


def test_output_redirected_in_cp1252(tmp_path, command):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for verb in "new", "build":
        run = [*command, verb, tmp_path / "注意"]
        done = subprocess.run(run, env=environment, capture_output=True)
        assert done.returncode == 0 and rb"\u6ce8" in done.stdout
