"""Reading the shipped course's sources."""

import re
import shutil
from pathlib import Path

from attention_lab.labs import Context
from attention_lab.runs.store import Store
from making import make_lab

CONTENT = Path(__file__).parents[2] / "content"
FENCE = re.compile(r"^```([^\n]+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = sorted(path.stem for path in CONTENT.glob("*.md") if "." not in path.stem)
LESSONS = [name for name in PAGES if name[0].isdigit()]


def source(name, lang="en"):
    return (CONTENT / f"{name}{'' if lang == 'en' else '.' + lang}.md").read_text(encoding="utf-8")


def labs(name, lang="en"):
    """A lesson's labs by id, from the committed data."""
    context = Context(lambda path: (CONTENT / path).read_text(encoding="utf-8"))
    made = [
        make_lab(info.split()[1], body, Store(CONTENT / ".baked", write=False), context)
        for info, body in FENCE.findall(source(name, lang))
        if info.startswith("lab ")
    ]
    return {lab.id: lab for lab in made}


def copy_course(root):
    shutil.copytree(CONTENT, root / "content")
    return root
