import re
import shutil

import numpy as np
import pytest

import attention_lab
from attention_lab.faults import Fault
from attention_lab.labs import Context
from attention_lab.runs.store import Store
from making import make_lab
from models.references import REFERENCE, write_tokenizer


class Bench:
    """Makes labs and sites beside two tiny models, in folders named bert and gpt2."""

    def __init__(self, root):
        self.root, self.folder = root, root / "content"
        self.baked = self.folder / ".baked"
        self.model("bert", "bert")
        self.model("gpt2", "gpt2-float16")

    def model(self, name, checkpoint):
        folder = shutil.copytree(REFERENCE / checkpoint, self.folder / name, dirs_exist_ok=True)
        write_tokenizer(folder)

    def lab(self, kind, body, store=None, **context):
        def read(name):
            return (self.folder / name).read_text()

        self.store = store or Store(self.baked)
        return make_lab(kind, body, self.store, Context(read, top=self.folder, **context))

    def problems(self, kind, body, **context):
        with pytest.raises(Fault) as caught:
            self.lab(kind, body, **context)
        return [(problem.line, problem.message) for problem in caught.value.problems]

    def entries(self):
        return {path.name: path.read_bytes() for path in self.baked.iterdir()}

    def lesson(self, name, body, prose="", kind="heads"):
        path = self.folder / f"{name}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"# Lesson\n```lab {kind}\n{body}\n```\n\n{prose}\n")

    def build(self, **options):
        attention_lab.build(self.root, **options)

    def page(self, name):
        return (self.root / f"dist/{name}.html").read_text("utf-8")

    def shown(self, name):
        """The weights in a built page's own table."""
        return np.array(re.findall(r"<td>([\d.]+)</td>", self.page(name)), float)


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
