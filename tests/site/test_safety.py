"""Nothing lost, nothing leaked."""

import errno
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import attention_lab
from attention_lab.site.output.bulk import Bulk

# Runs a build that dies, with no chance to tidy up, at its nth rename.
DYING = """
import os, sys, attention_lab
replace, count = os.replace, iter(range(int(sys.argv[2]), -1, -1))
os.replace = lambda *paths: replace(*paths) if next(count) else os._exit(9)
attention_lab.build(sys.argv[1])
"""


def test_builds_are_identical_wherever_they_run_and_name_no_local_path(sample, command, tmp_path):
    built = []
    for folder, seed in ("one", "1"), ("another place", "2"):
        shutil.copytree(sample.root / "content", tmp_path / folder / "content")
        run = ["env", f"PYTHONHASHSEED={seed}", *command, "build", "--zip"]
        subprocess.run(run, cwd=tmp_path / folder, check=True)
        built.append(type(sample)(tmp_path / folder).snapshot())
    assert built[0] == built[1]
    for path in tmp_path, Path(attention_lab.__file__).parents[2]:
        assert not any(str(path).encode() in data for data in built[0].values())
    with zipfile.ZipFile(tmp_path / "one/dist/site.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    assert packed == {name: data for name, data in built[0].items() if name.endswith(".html")}


def test_a_fault_leaves_the_output_as_it_was(site):
    before = site.build({"a.md": "One", "b.md": "Two"}).snapshot()
    site.faults({"a.md": "Changed", "b.md": "[x](gone.md)"})
    assert site.snapshot() == before


def test_only_what_a_build_wrote_is_deleted(site):
    site.build({"a.md": "A", "old/b.md": "B", "c.md": "C"}, zip=True)
    site.write({"../dist/CNAME": "mine", "../dist/c.html": "now mine"})
    for name in "old/b.md", "c.md":
        (site.root / "content" / name).unlink()
    names = {name for name in site.build().snapshot() if not name.startswith(".")}
    assert names == {"CNAME", "a.html", "c.html", "index.html"}
    assert not (site.dist / "old").exists()


def test_a_strangers_file_is_not_replaced(site):
    [fault] = site.faults({"a.md": "A", "../dist/index.html": "My home page"})
    assert "no build wrote this" in fault and site.page("index.html") == "My home page"


def test_a_lost_or_misleading_manifest_does_no_harm(site):
    manifest = site.build({"a.md": "A"}).dist / ".attention-lab.json"
    files = json.loads(manifest.read_text())["files"]
    shutil.copy(site.dist / "a.html", site.root / "kept.html")
    manifest.write_text(json.dumps({"files": {"../kept.html": files["a.html"]}}))
    assert (site.build().root / "kept.html").exists()
    manifest.write_text("{broken")
    assert "Again" in site.html("Again")


@pytest.mark.parametrize("out", [".", "..", "content", "content/out", "site_templates", "alias"])
def test_an_output_that_overlaps_the_input_is_refused(site, out):
    (site.write({"a.md": "A"}).root / "alias").symlink_to("content")
    before = site.snapshot(".")
    assert "overlap" in site.faults({}, out=site.root / out)[0]
    assert site.snapshot(".") == before


def test_a_full_disk_leaves_the_old_site(site, monkeypatch):
    before = site.build({"a.md": "Old", "b.md": "Old"}).snapshot()
    site.write({"a.md": "New", "b.md": "New"})
    pieces = Bulk.pieces

    def filling(bulk, marked):
        yield from pieces(bulk, marked[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Bulk, "pieces", filling)
        assert "No space left" in site.faults({})[0]
    assert site.snapshot() == before


@pytest.mark.parametrize("renames", [0, 2, 4])
def test_a_killed_build_leaves_whole_pages_and_the_next_is_right(site, renames):
    site.build({"a.md": "Old", "gone.md": "Old"})
    (site.root / "content/gone.md").unlink()
    site.write({"a.md": "New", "b.md": "Brief"})
    assert subprocess.run([sys.executable, "-c", DYING, site.root, str(renames)]).returncode == 9
    assert all(page.read_text().endswith("</html>") for page in site.dist.glob("*.html"))
    (site.root / "content/b.md").unlink()
    assert site.build().snapshot() == site.build(out=site.root / "fresh").snapshot("fresh")


def test_builds_at_once_take_turns(site, command):
    site.write({f"{n}.md": "Text" for n in range(40)})
    builds = [subprocess.Popen([*command, "build", site.root]) for _ in range(3)]
    assert [build.wait() for build in builds] == [0, 0, 0]
    assert site.snapshot() == site.build(out=site.root / "fresh").snapshot("fresh")


USES = {
    "image": "![a]({})",
    "download": "[a]({})",
    "excerpt": "```excerpt\nfile = '{}'\n```",
    "sentences": "```lab heads\nmodel = 'any/model'\nsentences_file = '{}'\n```",
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("path", ["../../secret.png", "link.png", "folder/secret.png", "absolute"])
def test_a_lesson_cannot_reach_outside_the_site(site, tmp_path, use, path):
    secret = tmp_path / "secret.png"
    secret.write_text("secret")
    site.write({"a.md": USES[use].format(secret if path == "absolute" else path)})
    (site.root / "content/link.png").symlink_to(secret)
    (site.root / "content/folder").symlink_to(tmp_path)
    faults = site.faults({}, offline=True)
    assert any("a.md" in f and ("outside the site" in f or "absolute path" in f) for f in faults)


@pytest.mark.parametrize(
    "name", ["content/b.md", "content/site.toml", "site_templates/footer.html"]
)
def test_a_linked_source_cannot_either(site, tmp_path, name):
    (tmp_path / "secret").write_text("# secret")
    (site.write({"a.md": "A"}).root / "site_templates").mkdir()
    (site.root / name).symlink_to(tmp_path / "secret")
    assert site.faults({}) == [
        f"{name}: this link leads outside the site. Copy the file into the site."
    ]


def test_only_a_plain_successful_build_prunes_baked_data(site):
    unused = site.root / f"content/.baked/heads-{'0' * 20}.npz"
    site.write({"a.md": "A", unused: b""})
    attention_lab.check(site.root)
    site.build(offline=True).build(encoder="use").faults("[a](gone.md)")
    assert unused.exists()
    site.build({"a.md": "A"})
    assert not unused.exists()
