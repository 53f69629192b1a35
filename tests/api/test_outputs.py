"""Predictions, the lens, heads off, measures and generation from Python, against transformers."""

import json

import numpy as np
import pytest

import attention_lab
from attention_lab.cli import main
from models.references import MINILM, outputs

GPT2 = "openai-community/gpt2"
MARY = "When Mary and John went to the store, John gave a drink to"
each_family = pytest.mark.parametrize("case", ["gpt2", "bert", "smollm2"])


@pytest.mark.parametrize("case", ["gpt2", "bert", "smollm2", "sst2"])
def test_probabilities_and_the_lens(case):
    true = outputs(case)
    run = attention_lab.run(true.text, true.model, layers=[0])
    assert run.probabilities()[true.top_ids] == pytest.approx(true.top_probabilities, abs=1e-4)
    assert [p for _, p in run.top(2)] == pytest.approx(true.top_probabilities[:2], abs=1e-4)
    for layer in 0, 3, -1:
        found = run.probabilities(true.position, layer)[true.lens_ids[layer]]
        assert found == pytest.approx(true.lens_probabilities[layer], abs=1e-4)


@each_family
def test_heads_off_and_measures(case):
    true = outputs(case)
    run = attention_lab.run(true.text, true.model)
    without = attention_lab.run(true.text, true.model, off=true.off)
    assert without.probabilities()[true.off_ids] == pytest.approx(true.off_probabilities, abs=1e-4)
    assert np.abs(without.attention[-1] - true.off_last_weights).max() < 1e-4
    last = f"{run.layers[-1]}.1"
    assert np.abs(run.weights(last, off=",".join(true.off)) - true.off_last_weights[1]).max() < 1e-4
    assert np.abs(run.weights(true.value_head, measure="value") - true.value_weighted).max() < 1e-4
    assert np.abs(run.weights("mean", measure="rollout") - true.rollout).max() < 1e-4


@each_family
def test_effects(case):
    true = outputs(case)
    found = attention_lab.run(true.text, true.model, layers="4-5").effects()
    assert np.abs(found - true.effects[4:6]).max() < 1e-4


def test_the_story_of_mary_and_john():
    run = attention_lab.run(MARY, GPT2, layers="9-10")
    assert run.top(1) == [(" Mary", pytest.approx(0.446, abs=1e-3))]
    assert run.top(1, layer=10) == [(" Mary", pytest.approx(0.61, abs=0.01))]
    assert run.top(position="drink") == run.top(position=-2) != run.top()
    assert run.effects("Mary")[[0, 1], [9, 7]] == pytest.approx([0.408, 0.676], abs=1e-3)
    without = dict(attention_lab.run(MARY, GPT2, layers=[0], off="9.9").top())
    assert run.effects(" John")[0, 9] == pytest.approx(without[" John"], abs=1e-5)


@pytest.mark.parametrize("case", ["gpt2", "smollm2"])
def test_generation(case):
    true = outputs(case)
    run = attention_lab.run(true.text, true.model, generate=12, layers=[0])
    assert run.ids == true.ids + true.generated.tolist()
    without = attention_lab.run(true.text, true.model, generate=12, off=true.off, layers=[0])
    assert without.ids == true.ids + true.off_generated.tolist()
    n = len(true.ids) + 2
    assert run.weights("0.1", generated=2) == pytest.approx(run.attention[0, 1, :n, :n], abs=1e-6)


def test_a_difference_is_the_second_less_the_first():
    run = attention_lab.run(MARY, GPT2, layers=[4])
    found = run.weights("4.0", compare_head="4.11", difference=True)
    assert found == pytest.approx(run.attention[0, 11] - run.attention[0, 0], abs=1e-6)


def test_the_command_and_a_run_open_on_the_same_prediction(tmp_path):
    options = ["--model", GPT2, "--layers", "9-10", "--off", "9.9,10.0,9.6", "--effects"]
    assert main(["show", MARY, *options, "-o", str(tmp_path / "a.json")]) == 0
    data = json.loads((tmp_path / "a.json").read_bytes())
    assert data["state"]["off"] == "9.6,9.9,10.0"
    them, mary = data["predictions"][:2]
    assert (them["label"], mary["label"]) == (" them", " Mary")
    assert mary["probability"] == pytest.approx(0.252, abs=1e-3)
    run = attention_lab.run(MARY, GPT2, layers="9-10", off=["9.6", "9.9", "10.0"])
    assert json.loads(run.show(effects=True).save(tmp_path / "b.json").read_bytes()) == data


def test_a_saved_run_keeps_its_values_and_says_which_heads_were_off(tmp_path, visit):
    run = attention_lab.run("One two", GPT2, layers="0-1", generate=3, off="0.1")
    run.save(tmp_path / "content/x.npz")
    lab = 'data = "x.npz"\nhead = "1.2"\nmeasure = "value"'
    (tmp_path / "content/a.md").write_text(f"```lab heads\n{lab}\n```")
    attention_lab.build(tmp_path)
    page = visit(tmp_path / "dist/a.html")
    found = page.eval_on_selector("attention-lab", "l => l.ready.then(() => l.weights())")
    assert np.abs(found - run.weights("1.2", measure="value")).max() < 1e-3
    assert "0.1" in page.inner_text(".lab-commentary")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: attention_lab.run("a", MINILM).top(), "output head"),
        (lambda: attention_lab.show("a", MINILM, predict=True), "output head"),
        (lambda: attention_lab.show("a", MINILM, view="flow"), "output head"),
        (lambda: attention_lab.run("a", MINILM, generate=2), "encoder"),
        (lambda: attention_lab.run("a", MINILM, off=["6.0"]), 'no head "6.0"'),
        (lambda: attention_lab.run("a", MINILM, off=[1.1]), "in quotes"),
        (lambda: attention_lab.run("a", MINILM, generate=-1), "whole number"),
        (lambda: attention_lab.run("a", GPT2, layers=[0]).top(0), "from 1"),
        (lambda: attention_lab.run("a", GPT2, layers=[0]).top(position=1), "out of range"),
        (lambda: attention_lab.run("a", GPT2, layers=[0]).top(layer=12), "from 0 to 11"),
        (lambda: attention_lab.run("a", GPT2, layers=[0]).effects("two words"), "not one token"),
        (lambda: attention_lab.run("a", GPT2, layers=[1]).weights(measure="rollout"), "from 0 up"),
    ],
)
def test_what_cannot_be_given_is_a_fault(call, cause):
    with pytest.raises(attention_lab.Fault, match=cause):
        call()
