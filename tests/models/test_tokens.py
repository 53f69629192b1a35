"""Token ids, segment ids and chats against transformers."""

import json

import pytest

from attention_lab.faults import Fault
from attention_lab.models import load_model
from models.references import INPUTS, REFERENCE
from models.tokenizer_cases import CASES, CHAT, TEXTS

RECORDED = json.loads((REFERENCE / "tokens.json").read_text())


@pytest.mark.parametrize("name", INPUTS["ids"])
def test_real_tokenizers(name):
    model = load_model(name)
    assert [model.tokenize(text).ids for text in INPUTS["texts"]] == INPUTS["ids"][name]
    pair = model.tokenize(*INPUTS["pair"])
    assert [pair.ids, pair.segments] == INPUTS["pairs"][name]


@pytest.mark.parametrize("name", CASES)
def test_settings_and_older_files(name, tmp_path):
    model = load_model(str(CASES[name](tmp_path)))
    axes = [model.tokenize(*texts) for texts in TEXTS]
    assert [[axis.ids, axis.segments] for axis in axes] == RECORDED["texts"][name]


@pytest.mark.parametrize("name", RECORDED["chats"])
def test_chats(name, tmp_path):
    model = load_model(str(CASES[name](tmp_path)) if name in CASES else name)
    assert [model.tokenize_chat(chat).ids for chat in INPUTS["chats"]] == RECORDED["chats"][name]


def test_a_chats_labels():
    model = load_model("HuggingFaceTB/SmolLM2-135M-Instruct")
    chat = [{"role": "user", "content": "Hi"}]
    assert model.chat_text(chat).endswith("user\nHi<|im_end|>\n<|im_start|>assistant\n")
    axis = model.tokenize_chat(chat)
    assert axis.word_labels[-6:] == ["Hi", "<|im_end|>", "↵", "<|im_start|>", "assistant", "↵"]


def test_an_edited_template_is_read_again(tiny):
    file = tiny() / "chat_template.jinja"
    for word in ("cat", "mat"):
        file.write_text(word)
        assert load_model(str(file.parent)).chat_text(CHAT) == word


@pytest.mark.parametrize(
    ("template", "message"),
    [
        (None, "has no chat template"),
        ("{{ raise_exception('Roles must alternate') }}", "refuses these messages: Roles must"),
        ("{% if %}", "fails .TemplateSyntaxError"),
        ("{{ 1 / 0 }}", "fails .ZeroDivisionError"),
        ("{{ messages.append(1) }}", "fails .SecurityError"),
        ("{{ messages.__class__.__name__ }}", "fails .SecurityError"),
        ("", "empty"),
    ],
)
def test_templates_that_fail(tiny, template, message):
    folder = tiny()
    (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": template}))
    with pytest.raises(Fault, match=message):
        load_model(str(folder)).tokenize_chat(CHAT)


@pytest.mark.parametrize(
    ("messages", "message"),
    [
        ([], "one or more"),
        (CHAT[0], "a list"),
        (["Hello"], 'message 1 needs a "role"'),
        ([*CHAT, {"role": "user", "content": 7}], 'message 3 needs a "content"'),
    ],
)
def test_bad_messages(tiny, messages, message):
    with pytest.raises(Fault, match=message):
        load_model(str(tiny())).tokenize_chat(messages)
