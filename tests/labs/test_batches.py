"""Sentences share passes of the model, across labs and lessons, and keep their own numbers."""

import json
import re
import shutil

import numpy as np
import pytest

import attention_lab
from attention_lab.models.network.transformer import Transformer

WORDS = ["the", "cat", "sat", "on", "mat", "cats"]


@pytest.fixture
def passes(monkeypatch):
    sizes, trace = [], Transformer.trace

    def counted(self, batch, *rest):
        sizes.append(len(batch))
        return trace(self, batch, *rest)

    monkeypatch.setattr(Transformer, "trace", counted)
    return sizes


def body(number, model="bert"):
    sentences = [f"{WORDS[number % 6]} {WORDS[number // 6]} {last}" for last in WORDS[:2]]
    return f'model = "{model}"\nsentences = {json.dumps(sentences)}\n'


def write_site(bench, bodies):
    content = bench.folder / "site/content"
    for model in ("bert", "gpt2"):
        shutil.copytree(bench.folder / model, content / model, dirs_exist_ok=True)
    for number, text in enumerate(bodies):
        (content / f"{number}.md").write_text(f"# Lesson\n```lab heads\n{text}```\n")
    return content.parent


def test_a_site_makes_one_pass_for_each_model(bench, passes):
    bodies = [body(number, ["bert", "gpt2"][number % 2]) for number in range(20)]
    site = write_site(bench, bodies)
    attention_lab.build(site)
    assert passes == [20, 20]

    write_site(bench, [*bodies, body(20), body(21)])
    attention_lab.build(site)
    assert passes[2:] == [4]

    for number in (0, 7, 19):
        page = (site / f"dist/{number}.html").read_text("utf-8")
        shown = np.array(re.findall(r"<td>([\d.]+)</td>", page), float)
        alone = bench.lab("heads", bodies[number]).table().weights
        assert shown == pytest.approx(alone.ravel(), abs=0.0051)


def test_a_later_lessons_fault_stays_its_own(bench):
    too_long = f'model = "bert"\nsentences = ["{"cat " * 900}"]\n'
    site = write_site(bench, [body(0), too_long, "model = ", 'model = "bert"\nsentences = 3\n'])
    with pytest.raises(attention_lab.Fault) as caught:
        attention_lab.check(site)
    assert {problem.path for problem in caught.value.problems} == {
        f"content/{n}.md" for n in (1, 2, 3)
    }
