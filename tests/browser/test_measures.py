"""Value-weighted shares, rollout and differences: their numbers, and the words around them."""

import json
import re

import numpy as np
import pytest

import oracle
from attention_lab.models import load_encoder
from browser.lessons import W, X

VIEWS = ["matrix", "ring", "lines", "text", "atlas"]


@pytest.mark.parametrize("mask", ["none", "causal", "self"])
def test_measures_of_written_vectors(read, mask):
    state = {"temperature": 0.5, "scale": False, "mask": mask}
    heads = [oracle.weights_for(X @ W[i], X @ W[i + 1], state) for i in (0, 3)]
    lab = read("v").set(head=1, **state)
    expected = oracle.value_weighted(heads[1], np.linalg.norm(X @ W[5], axis=1))
    assert lab.set(measure="value").weights == pytest.approx(expected, abs=1e-9)
    assert lab.set(measure="rollout").weights == pytest.approx(oracle.rollout([heads]), abs=1e-9)
    assert ("×" in lab.drawn()) == (mask == "causal")  # a rollout always has the query itself


def test_an_embeddings_labs_values_go_through_its_output_matrix(read):
    lab = read("e").set(head=3, projection="random", measure="value")
    _, q, k, v = oracle.synthetic_head(load_encoder("distiluse").embed(lab.tokens), lab.state)
    norms = np.linalg.norm(v @ oracle.seeded(40, 512, 512)[192:256], axis=1)
    expected = oracle.value_weighted(oracle.weights_for(q, k, lab.state), norms)
    assert lab.weights == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("measure", ["value", "rollout"])
def test_no_label_calls_a_measure_a_weight(read, measure):
    lab = read("b").set(measure=measure, key="animal", panel="table")
    for view in VIEWS:
        lab.set(view=view)
        drawn = "(all) => all.flatMap((c) => [c.ariaLabel, ...c.texts.map((t) => t.text)])"
        lab.export("svg")  # waits for the atlas
        words = lab.node.locator("canvas:visible").evaluate_all(drawn)
        words += lab.texts(".lab-readout, .lab-panel caption, .lab-finder p")
        assert [each for each in words if re.search(r"(?i)\bweights?\b|attends|looks", each)] == []
    assert measure in lab.text(".lab-commentary .lab-notes").lower()


@pytest.mark.parametrize("measure", ["value", "rollout"])
def test_a_heads_arithmetic_is_the_same_under_every_measure(read, measure):
    lab = read("b").set(sentence=2, words=True, query=1, view="steps", step=6)
    for panel in ("row", "inside"):
        plain = lab.set(measure="weight", panel=panel).text(".lab-panel"), lab.drawn()
        assert (lab.set(measure=measure).text(".lab-panel"), lab.drawn()) == plain
        assert "whatever the measure" in lab.text(".lab-commentary .lab-notes")


def test_rollout_is_refused_above_a_missing_layer(read):
    lab = read("g").set(head="0.3", measure="rollout", view="atlas", query=5, key=1)
    lab.export("svg")
    lab.node.get_by_role("button", name="0.mean").wait_for()
    assert len(lab.texts(".lab-finder .lab-chips button:visible")) == 1
    assert lab.set(head="4.11").state["measure"] == "weight"
    lab.press("More")
    assert lab.node.locator("option[value=rollout]").is_disabled()
    assert "every layer below" in lab.text(".lab-rare")


def test_a_difference_is_one_signed_picture(read):
    lab = read("b").set(measure="value")
    a, b = lab.weights, lab.set(sentence=1).weights
    lab.set(sentence=0, compare_sentence=1, query="it", panel="table")
    lab.node.get_by_label("Show B − A").check()
    assert lab.state["difference"]
    assert lab.weights == pytest.approx(b - a)
    for view in VIEWS[:4]:
        assert "B − A" in lab.set(view=view).drawn()
        assert lab.node.locator(".lab-side .lab-title").count() == 0
    shown = [[float(x.replace("−", "-")) for x in row[1:-1]] for row in lab.rows(".lab-table")]
    assert shown == pytest.approx(b - a, abs=6e-4)
    data = json.loads(lab.export("json"))
    assert ("compared" in data, data["weights"]) == (False, pytest.approx(b - a, abs=1e-6))
    assert lab.export("csv").startswith('"query"')
    assert "The difference, B − A" in lab.export("svg")
    assert lab.set(view="steps").node.locator(".lab-steps").count() == 2

    assert not lab.set(compare_sentence=2).state["difference"]
    assert lab.node.get_by_label("Show B − A").is_disabled()
    assert "equally many" in lab.run("lab.set({difference: true}).catch(String)")


def test_the_text_view_shades_both_ends_of_a_difference(read):
    lab = read("v").set(view="text", difference=True, compare_head=1)
    extreme = int(np.abs(lab.weights).max(axis=1).argmax())
    for head in (0, 1):  # the largest change is above zero one way round, and below it the other
        picture = lab.set(head=head, compare_head=1 - head, query=extreme).export("svg")
        assert len(re.findall(r'<rect [^>]*fill="rgb', picture)) == len(lab.tokens)


def test_a_difference_follows_the_query_that_changes_most(read):
    lab = read("b").set(query=None, compare_sentence=1, difference=True, view="text")
    changed = lab.tokens[int(np.abs(lab.weights).max(axis=1).argmax())]
    assert any(f"“{changed}”" in text for text in lab.drawn())
