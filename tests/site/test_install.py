"""Installed outside the checkout, from a wheel or a git URL, the command builds a site."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the files that make the package, as they now stand."""
    copy = tmp_path_factory.mktemp("repository")
    for name in "generator", "site_templates":
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(ROOT / name, copy)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in "init", "add .", "commit --no-gpg-sign -m Test":
        run(*git, *step.split(), cwd=copy)
    return copy


def starts_and_builds_a_site(folder):
    for arguments in ["new", "site"], ["build", "site", "--offline"]:
        run(folder / "venv/bin/attention-lab", *arguments, cwd=folder)
    where = "from attention_lab.site.theme.theme import OURS; print(OURS)"
    assert run(folder / "venv/bin/python", "-c", where, cwd=folder).startswith(str(folder))
    page = (folder / "site/dist/first-lesson.html").read_text()
    assert "<attention-lab" in page and "font/woff2" in page
    assert (folder / "site/.github/workflows/pages.yml").is_file()


def install(folder, *arguments):
    python = folder / "venv/bin/python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-compile",
        *arguments,
        cwd=folder,
    )


def test_from_a_wheel_with_only_its_declared_dependencies(repository, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", repository, cwd=tmp_path)
    venv.create(tmp_path / "venv", symlinks=True)
    install(tmp_path, *tmp_path.glob("*.whl"))
    starts_and_builds_a_site(tmp_path)
    installed = {path.name for path in tmp_path.glob("venv/lib/*/site-packages/*")}
    assert "numpy" in installed and not installed & {"tensorflow", "torch"}


def test_from_a_git_url(repository, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    install(tmp_path, "--no-deps", f"git+{repository.as_uri()}")
    # The wheel's test covers the dependencies; here they are borrowed, after the package itself.
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib") + os.linesep)
    starts_and_builds_a_site(tmp_path)


@pytest.mark.parametrize(
    ("goal", "installs", "runs"),
    [
        ("build", ".", "attention-lab build"),
        ("build ENCODER=use", "'.[use]'", "attention-lab build --encoder 'use'"),
    ],
)
def test_only_the_build_that_needs_tensorflow_installs_it(tmp_path, goal, installs, runs):
    unset = ["env", "-u", "MAKEFLAGS", "-u", "MAKELEVEL", "-u", "ENCODER"]
    plan = run(*unset, "make", "--dry-run", f"VENV={tmp_path}", *goal.split(), cwd=ROOT)
    assert re.findall("pip install -e (.*)", plan) == [installs]
    assert plan.rstrip().endswith(runs)
