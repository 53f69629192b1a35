"""Sentences share passes of the model, across labs and lessons, and keep their own numbers."""

import json

import pytest

import attention_lab
from attention_lab.models import running
from attention_lab.models.network.transformer import Transformer

WORDS = ["the", "cat", "sat", "on", "mat", "cats"]


@pytest.fixture
def passes(monkeypatch):
    sizes, trace = [], Transformer.trace

    def counted(self, batch, *more):
        sizes.append(len(batch))
        return trace(self, batch, *more)

    monkeypatch.setattr(Transformer, "trace", counted)
    return sizes


def body(number, model="bert"):
    sentences = [f"{WORDS[number % 6]} {WORDS[number // 6]} {last}" for last in WORDS[:2]]
    return f'model = "{model}"\nsentences = {json.dumps(sentences)}\n'


def test_a_site_makes_one_pass_for_each_model(bench, passes):
    bodies = [body(number, ["bert", "gpt2"][number % 2]) for number in range(20)]
    for number, text in enumerate(bodies):
        bench.lesson(number, text)
    bench.build()
    assert passes == [20, 20]

    for number in (20, 21):
        bench.lesson(number, body(number))
    bench.build()
    assert passes[2:] == [4]

    for number in (0, 7, 19):
        alone = bench.lab("heads", bodies[number]).table().weights
        assert bench.shown(number) == pytest.approx(alone.ravel(), abs=0.0051)


def test_a_sentence_that_labs_share_runs_once(bench, passes, monkeypatch):
    monkeypatch.setattr(running, "BATCH_TOKENS", 12)
    for number in range(6):
        bench.lesson(number, body(0) + 'head = "1.0"')
    bench.build()
    assert sum(passes) <= 4  # the batch after the first is filled before the first has run


def test_a_later_lessons_fault_stays_its_own(bench):
    too_long = f'model = "bert"\nsentences = ["{"cat " * 900}"]\n'
    for number, text in enumerate([body(0), too_long, "model = ", 'model = "bert"\nsentences = 3']):
        bench.lesson(number, text)
    with pytest.raises(attention_lab.Fault) as caught:
        attention_lab.check(bench.root)
    assert {problem.path for problem in caught.value.problems} == {
        f"content/{n}.md" for n in (1, 2, 3)
    }


def test_a_model_that_cannot_run_fails_its_own_labs_at_their_line(bench):
    (bench.folder / "gpt2/model.safetensors").write_bytes(b"damaged")
    bench.lesson("a", body(0))
    bench.lesson("b", body(0, "gpt2"))
    with pytest.raises(attention_lab.Fault) as caught:
        bench.build()
    assert [problem[1:] for problem in caught.value.problems] == [("content/b.md", 3)]
