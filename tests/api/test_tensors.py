"""`show_attention` on the shapes that transformers gives, read back from the saved run."""

import json

import numpy as np
import pytest

import attention_lab
from attention_lab import Fault, show_attention
from attention_lab.api.tensors.pieces import read_pieces

READ = "(lab, patch) => lab.set(patch).then(() => [lab.tokens, lab.keyTokens, lab.weights()])"
EVEN = np.full((1, 1, 2, 2), 0.5)


def weights(n, m=None, causal=False, seed=0):
    """[2 layers, 3 heads, n, m]"""
    raw = np.random.default_rng(seed).exponential(size=(2, 3, n, m or n))
    raw = np.tril(raw) if causal else raw
    return raw / raw.sum(axis=-1, keepdims=True)


def padded(texts, left):
    """A batch, its tokens and its mask. Rows for padding hold NaN, as some models leave them."""
    size = max(len(tokens) for _, tokens in texts)
    batch, mask = np.full((2, len(texts), 3, size, size), np.nan), np.zeros((len(texts), size), int)
    lists = np.full((len(texts), size), "[PAD]", object)
    for i, (own, tokens) in enumerate(texts):
        real = slice(size - len(tokens), size) if left else slice(len(tokens))
        batch[:, i, :, real] = 0
        batch[:, i, :, real, real], mask[i, real], lists[i, real] = own, 1, list(tokens)
    return tuple(batch), lists.tolist(), mask


def saved(page, tmp_path):
    """Each text's labels and weights."""
    with np.load(page.save(tmp_path / "x.npz")) as file:
        runs = json.loads(file["attention-lab"].tobytes())["runs"]
        return [
            (
                "".join(run["axes"]["text"]["labels"]),
                np.stack([file[f"{i}/layer{n}.weights"] for n in (0, 1)]),
            )
            for i, run in enumerate(runs)
        ]


@pytest.mark.parametrize("left", [True, False])
def test_a_padded_batch_is_its_texts(left, tmp_path, visit):
    texts = [(weights(len(t), causal=left, seed=len(t)), t) for t in ("abc", "defgh", "i")]
    batch, tokens, mask = padded(texts, left)
    shown = show_attention(batch, tokens, attention_mask=mask)
    assert (
        show_attention(batch, [list(t) for _, t in texts], attention_mask=mask).html == shown.html
    )
    page = visit(shown.save(tmp_path / "a.html"))
    for sentence, (own, labels) in enumerate(texts):
        found = page.eval_on_selector("attention-lab", READ, {"sentence": sentence, "head": "1.2"})
        assert found[0] == list(labels)
        assert found[2] == pytest.approx(own[1, 2], abs=5e-4)
    assert page.evaluate("document.querySelector('attention-lab').state.mask") == (
        "causal" if left else "none"
    )


def test_one_layer_of_a_batch_is_not_taken_for_layers(tmp_path, visit):
    last = np.stack([weights(4, seed=seed)[0] for seed in range(3)])
    with pytest.raises(Fault, match="batch of 3 or 3 layers"):
        show_attention(last, list("abcd"))
    page = visit(show_attention(last, [list("abcd")] * 3).save(tmp_path / "a.html"))
    found = page.eval_on_selector("attention-lab", READ, {"sentence": 2, "head": "0.1"})
    assert found[2] == pytest.approx(last[2, 1], abs=5e-4)


CACHES = {
    "dynamic": lambda layer, n: layer[..., n - 1 : n, :n],
    "none": lambda layer, n: layer[..., :n, :n],
    "static": lambda layer, n: layer[..., n - 1 : n, :],
}


@pytest.mark.parametrize("cache", CACHES)
def test_the_steps_of_generate_join_into_one_causal_matrix(cache, tmp_path):
    texts = [(weights(len(t), causal=True, seed=len(t)), t) for t in ("abcde", "fghijkl")]
    batch, tokens, mask = padded(texts, left=True)
    batch, prompt = np.nan_to_num(batch), 4
    steps = [tuple(layer[..., :prompt, :prompt] for layer in batch)]
    steps += [tuple(CACHES[cache](layer, n) for layer in batch) for n in range(prompt + 1, 8)]
    sequences = [[*own, "z"] for own in tokens]  # the last token is written, and never read
    page = show_attention({"attentions": tuple(steps)}, sequences, attention_mask=mask[:, :prompt])
    for (labels, found), (own, expected) in zip(saved(page, tmp_path), texts, strict=True):
        assert labels == expected
        assert found == pytest.approx(own, abs=1e-7)
    with pytest.raises(Fault, match="whole sequence"):
        show_attention(steps, tokens, attention_mask=mask[:, :prompt])


def test_a_generated_batch_as_a_static_cache_and_an_early_end_leave_it(tmp_path):
    texts = [(weights(4, causal=True, seed=seed), "abcd") for seed in (1, 2)]
    batch = np.pad(np.stack([own for own, _ in texts], axis=1), [(0, 0)] * 3 + [(1, 0)] * 2)
    batch[..., 0, :] = 1 / 5  # the row of left padding spreads over every place
    steps = [tuple(batch[..., :3, :]), *(tuple(batch[..., n : n + 1, :]) for n in (3, 4))]
    tokens = [["<pad>", *"abcde"], ["<pad>", "a", "b", "</s>", "<pad>", "<pad>"]]
    page = show_attention(steps, tokens, attention_mask=[[0, 1, 1]])  # two from one prompt
    (whole, first), (ended, second) = saved(page, tmp_path)
    assert (whole, ended) == ("abcd", "ab</s>")
    assert first == pytest.approx(texts[0][0], abs=1e-7)
    assert second == pytest.approx(texts[1][0][..., :3, :3], abs=1e-7)


def test_a_word_that_opens_with_a_bare_space_keeps_it_in_the_title():
    assert '"text":"Die schwarze"' in show_attention(np.eye(3), ["▁Die", "▁", "schwarze"]).html


def test_a_sliding_cache_keeps_its_keys_in_place(tmp_path):
    own = np.triu(weights(6, causal=True), -2)[:, None]
    steps = [tuple(own[..., :2, :2])]
    steps += [tuple(own[..., n - 1 : n, max(0, n - 3) : n]) for n in range(3, 7)]
    [(_, found)] = saved(show_attention(steps, list("abcdefg")), tmp_path)
    assert found == pytest.approx(own[:, 0], abs=1e-7)


def test_cross_attention_of_generate_with_a_padded_source(tmp_path):
    own = weights(3, 4)
    batch = np.pad(own, [(0, 0)] * 3 + [(0, 1)])[:, None]
    steps = [tuple(batch[..., n : n + 1, :]) for n in range(3)]
    labels = {"key_tokens": np.array([*"wxyz", "<pad>"]), "attention_mask": [1, 1, 1, 1, 0]}
    [(_, found)] = saved(show_attention(steps, list("abc"), **labels), tmp_path)
    assert found == pytest.approx(own, abs=1e-7)
    with pytest.raises(Fault, match="Leave out the first"):
        show_attention(steps, list("Sabc"), **labels)


def test_in_cross_attention_no_key_is_the_query(tmp_path, visit):
    rows = np.array([[[[0.8, 0.15, 0.05], [0.1, 0.7, 0.2], [0.3, 0.1, 0.6]]]])
    page = show_attention([rows], ["el", "gato", "negro"], key_tokens=["the", "cat", "black"])
    page.save(tmp_path / "content/x.npz")
    (tmp_path / "content/a.md").write_text(
        '```lab heads\ndata = "x.npz"\nquery = 0\n[[expect]]\nstrongest = "the"\n```\n\n'
        "[the](strongest:lab-1) [cat](strongest:lab-1?rank=2) [80%](weight:lab-1?key=the)\n\n"
        '```exercise\nquery = "gato"\n```'
    )
    attention_lab.build(tmp_path)
    exercise = visit(tmp_path / "dist/a.html").locator(".exercise")
    assert exercise.locator(".choices label").all_inner_texts() == ["the", "cat", "black"]
    assert exercise.locator("[data-right]").get_attribute("value") == "1"
    assert set(exercise.locator("b.query").all_text_contents()) == {"gato"}


def test_a_row_that_rests_on_its_own_token_keeps_its_total(tmp_path, visit):
    other = np.geomspace(1e-7, 1e-3, 40)[:, None]
    rows = np.where(np.eye(40), 1 - 39 * other, other)
    page = visit(show_attention(rows, [f"t{i}" for i in range(40)]).save(tmp_path / "a.html"))
    assert page.eval_on_selector("attention-lab", READ, {})[2] == pytest.approx(rows, abs=2e-4)


def test_rows_that_sum_to_less_are_shown_as_given(tmp_path, visit):
    rows = np.random.default_rng(6).dirichlet(np.ones(6), size=(2, 1, 3, 4))[..., 1:]
    rows[1, 0, 2, 0] = 0
    page = show_attention((layer for layer in rows), list("abcd"), key_tokens=list("vwxyz"))
    found = visit(page.save(tmp_path / "a.html")).eval_on_selector(
        "attention-lab", READ, {"head": "1.2"}
    )
    assert found[1] == list("vwxyz")
    assert found[2] == pytest.approx(rows[1, 0, 2], abs=5e-4)


@pytest.mark.parametrize(
    ("attentions", "tokens", "more", "cause"),
    [
        ((), "ab", {}, 'attn_implementation="eager"'),
        (None, "ab", {}, 'attn_implementation="eager"'),
        ((None, None), "ab", {}, 'attn_implementation="eager"'),
        (((), ()), "ab", {}, 'attn_implementation="eager"'),
        (object(), "ab", {}, "not a object"),
        ({"cross_attentions": [EVEN]}, "ab", {}, "Pass one: cross_attentions"),
        ({"attentions": [[EVEN]], "beam_indices": EVEN}, "ab", {}, "beam search"),
        ([EVEN], "abc", {}, "2 queries and 2 keys"),
        ([EVEN], "ab", {"key_tokens": np.array(list("xyz"))}, "2 and 3 tokens"),
        ([EVEN], "ab", {"key_tokens": [["x", "y"]] * 2}, "key_tokens for 2"),
        ([np.full((1, 1, 2, 4), 0.25)], "ab", {}, "key_tokens="),
        ([np.full((3, 1, 2, 2), 0.5)], "ab", {}, "batch of 3"),
        ([np.full((2, 1, 2, 2), 0.5)], [["a"], ["a", "b"]], {}, "attention_mask="),
        ([EVEN], "ab", {"attention_mask": [1, 0]}, "same mask"),
        ([EVEN], "ab", {"attention_mask": [0, 0]}, "leaves no token"),
        ([EVEN], "ab", {"attention_mask": [0, -1e9]}, "1 for a token"),
        ([EVEN], "ab", {"attention_mask": "yes"}, "1 for a token"),
        ([EVEN, np.full((1, 2, 2, 2), 0.5)], "ab", {}, "differ in shape"),
        ([EVEN * 3], "ab", {}, "not attention weights"),
        ([EVEN * np.nan], "ab", {}, "not attention weights"),
        ([EVEN], [1, 2], {}, "list of strings"),
        ([EVEN], "ab", {"detail": "all"}, "only the weights"),
        ([EVEN], "ab", {"scale": False}, "only the weights"),
        ([EVEN], "ab", {"name": 3}, "name must be text"),
        ([EVEN], "ab", {"max_page_mb": 1e-6}, "past the limit"),
    ],
)
def test_unusable_weights_are_explained(attentions, tokens, more, cause):
    with pytest.raises(Fault, match=cause):
        show_attention(attentions, list(tokens), **more)


@pytest.mark.parametrize(
    ("pieces", "labels", "words"),
    [
        ("[CLS] token ##ise . [SEP]", "[CLS]|token|ise|.|[SEP]", "[CLS]|tokenise|.|[SEP]"),
        ("El Ġni Ã± o ĠðŁĺ Ģ Ċ", "El|ni|ñ|o|😀 1/2|😀 2/2|↵", "El|niño|😀|↵"),
        ("<s> ▁Hel lo ▁ <0xC3> <0xB1>", "<s>|Hel|lo|␣|ñ 1/2|ñ 2/2", "<s>|Hello|ñ"),
        ("el niño ćma", "el|niño|ćma", "el|niño|ćma"),
        ("a ĠðŁĺ", "a|◌◌◌", "a|◌◌◌"),
    ],
)
def test_vocabulary_strings_become_readable(pieces, labels, words):
    axis = read_pieces(pieces.split())
    assert ("|".join(axis.labels), "|".join(axis.word_labels)) == (labels, words)
