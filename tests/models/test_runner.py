"""The shipped JS, in a browser, against the `tokenizers` library and numpy."""

import json
import random
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import numpy as np
import pytest

from attention_lab.models import load_model
from attention_lab.models.packing.quantised import MAX_TOKENS, pack_model
from attention_lab.models.packing.wordpiece import wordpiece_rules
from attention_lab.runs.axis import Axis
from models.references import MINILM, weights
from models.typing_page import sandboxed, typing_page
from models.unpacked import Unpacked

RUN = """async (text) => {
  const { tokens, layers } = await runner.run(text);
  return JSON.stringify({ tokens, layers: layers.map(({ q, k, v }) => [[...q], [...k], [...v]]) });
}"""
TEXT = "The cats sat on the rug"
WORDS = """the Cat unbelievably DON'T Señor İstanbul ΟΔΟΣ straße ǅ ﬁ ½ 3.14 €5 한국어 が
漢字 \uf900 𠀀 नमस्ते مَرْحَبًا ไทย 😀 👩\u200d💻 ❤\ufe0f
[MASK] [mask] [SEP] [UNK] [CLS ## constructor"""
CONTROLS = "\t\n\r\x00\x07\x0b\x1c\x7f\x85\xa0\xad\u200b\u2028\u3000\ufeff\ufffd\ue000"
FRAGMENTS = [*WORDS.split(), *CONTROLS, *"\u0301\u0327.,¿—«$^_`≠、", *" " * 12, "a" * 99]


@contextmanager
def opened(browser, file, html):
    file.write_text(html, "utf-8")
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.goto(file.as_uri())
    frame = page.frames[-1]
    frame.evaluate("async () => { while (!window.runner) await new Promise((r) => setTimeout(r)) }")
    yield frame
    page.close()
    assert problems == []


@pytest.fixture(scope="module")
def page(browser, minilm, tmp_path_factory):
    with opened(browser, tmp_path_factory.mktemp("page") / "x.html", typing_page(minilm)) as frame:
        yield frame


def check_against_numpy(result, model, unpacked, text):
    found, tokens = json.loads(result), model.tokenize(text)
    assert Axis(**found["tokens"]) == tokens
    for layer, (expected,) in zip(found["layers"], unpacked.trace([tokens.ids]), strict=True):
        q, k, v = np.reshape(layer, (3, len(tokens.ids), model.heads, -1)).swapaxes(1, 2)
        scores = q @ k.swapaxes(1, 2) / model.head_dim**0.5
        assert np.abs(weights(scores) - weights(expected.scores)).max() < 1e-4
        np.testing.assert_allclose(v, expected.v, atol=1e-3)


def test_weights_match_numpy_on_the_same_values(page, minilm):
    model = load_model(MINILM)
    unpacked = Unpacked(model, minilm)
    for text in ["", "Señor Li can't [MASK] 😀.", "the cat sat " * 42]:
        check_against_numpy(page.evaluate(RUN, text), model, unpacked, text)


def test_two_layers_of_distilbert_in_a_sandboxed_frame(browser, tiny, tmp_path):
    model = load_model(str(tiny("distilbert")))
    packed = pack_model(model, 2)
    with opened(browser, tmp_path / "x.html", sandboxed(typing_page(packed))) as frame:
        check_against_numpy(frame.evaluate(RUN, TEXT), model, Unpacked(model, packed), TEXT)


def test_firefox_in_a_sandboxed_frame(tiny, tmp_path):
    """Playwright cannot drive a stock Firefox, so the page prints its result."""
    model = load_model(str(tiny()))
    packed = pack_model(model)
    script = f"({RUN})({TEXT!r}).catch(String).then((result) => dump(`RESULT ${{result}}\\n`));"
    (tmp_path / "x.html").write_text(sandboxed(typing_page(packed, script)), "utf-8")
    (tmp_path / "user.js").write_text('user_pref("browser.dom.window.dump.enabled", true);')
    command = [shutil.which("firefox-esr") or "firefox", "--headless", "--offline", "--no-remote"]
    command += ["--profile", tmp_path, (tmp_path / "x.html").as_uri()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as firefox:
        patience = threading.Timer(90, firefox.terminate)
        patience.start()
        line = next((line for line in firefox.stdout if line.startswith("RESULT ")), "")
        patience.cancel()
        firefox.terminate()
    check_against_numpy(line.removeprefix("RESULT "), model, Unpacked(model, packed), TEXT)


@pytest.mark.parametrize("name", [MINILM, "google-bert/bert-base-multilingual-cased"])
def test_tokens_match_the_library(page, name):
    model, rng = load_model(name), random.Random(6)
    mixed = ["".join(rng.choices(FRAGMENTS, k=rng.randint(1, 12))) for _ in range(2000)]
    codes = [*range(0xD800), *range(0xE000, 0x20000), *range(0x20000, sys.maxunicode, 16)]
    rng.shuffle(codes)
    swept = [
        "".join(rng.choice(["", " ", "a"]) + chr(code) for code in codes[i : i + 50])
        for i in range(0, len(codes), 50)
    ]
    found = page.evaluate(
        """(input) => {
          const [rules, texts] = JSON.parse(input);
          const tokenizer = new WordPiece(rules);
          const tokens = (text) => labelTokens(text, tokenizer.tokenize(text), rules);
          return JSON.stringify(texts.map((text) => tokens([...text])));
        }""",
        json.dumps([wordpiece_rules(model), mixed + swept]),
    )
    for i, (text, tokens) in enumerate(zip(mixed + swept, json.loads(found), strict=True)):
        assert tokens["ids"] == model.tokenizer.library.encode(text).ids, ascii(text)
        if i < len(mixed):  # labels may differ for characters newer than Python's Unicode
            assert Axis(**tokens) == model.tokenize(text), ascii(text)


def test_only_the_newest_run_gives_a_result_and_stale_ones_are_skipped(page):
    results, sent = page.evaluate(
        """async () => {
          await runner.ready;
          const sent = [], post = Worker.prototype.postMessage;
          Worker.prototype.postMessage = function (m) { sent.push(m.text[0]); post.call(this, m); };
          const runs = [runner.run("a ".repeat(200))];
          while (!sent.length) await Promise.resolve();
          runs.push(runner.run("b"), runner.run("c"), runner.run("d"));
          const results = await Promise.all(runs);
          Worker.prototype.postMessage = post;
          return [results.map((result) => result?.tokens.labels[1] ?? result), sent];
        }"""
    )
    assert results == [None, None, None, "d"]
    assert sent == ["a", "d"]


def test_too_many_tokens(page):
    count = "(n) => runner.run('a '.repeat(n)).then(() => 'ran', (error) => error.tokens)"
    assert page.evaluate("MAX_TOKENS") == MAX_TOKENS
    assert page.evaluate(count, MAX_TOKENS - 1) == MAX_TOKENS + 1
    assert page.evaluate(count, 1) == "ran"


@pytest.mark.parametrize("damage", ["all.slice(0, 2)", "['not base64!']"])
def test_a_damaged_model_rejects(page, damage):
    outcomes = page.evaluate(
        f"""async () => {{
          const broken = createRunner(manifest, () => chunks().then((all) => {damage}));
          return (await Promise.allSettled([broken.ready, broken.run("a")])).map((o) => o.status);
        }}"""
    )
    assert outcomes == ["rejected", "rejected"]
