"""Local folders, and the Hub as a loopback server plays it."""

import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from attention_lab.faults import Fault
from attention_lab.models import Unreachable, load_model, local_files, local_fingerprint
from models.references import VOCABULARY
from models.saved_models import loopback

COMMIT = "0123456789" * 4
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


def test_a_folder_is_named_without_its_path_and_loaded_once(tiny, tmp_path):
    folder = tiny()
    model = load_model("bert", folder=tmp_path)
    assert (model.name, model.licence) == ("bert", None)
    assert model.revision == local_fingerprint("bert", tmp_path)
    assert load_model(str(folder)) is model
    with pytest.raises(Fault, match="no revisions"):
        load_model(str(folder), revision="main")


def test_the_fingerprint_follows_content_not_time(tiny, tmp_path):
    file = tiny() / "model.safetensors"
    model, stat = load_model("bert", folder=tmp_path), file.stat()
    shutil.copytree(file.parent, tmp_path / "copy", copy_function=shutil.copy)
    assert local_fingerprint("copy", tmp_path) == model.revision
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert load_model("bert", folder=tmp_path).revision != model.revision


@pytest.mark.parametrize("name", ["openai-community/gpt2", ".", "", "~nobody-here/x", "x" * 999])
def test_no_fingerprint_without_a_model_folder(name, tmp_path):
    assert local_fingerprint(name, tmp_path) is None


def test_fingerprints_that_baked_data_records_stay(tiny, tmp_path):
    folder = tiny()
    (folder / "tokenizer.json").write_text("{}")
    (folder / "chat_template.jinja").write_text("{{ messages }}")
    assert local_fingerprint("bert", tmp_path) == "b047fc8c8f4b28dc"


@pytest.mark.parametrize("lose", [os.remove, lambda file: file.write_text(POINTER)])
@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("bert", "model.safetensors"),
        ("bert", "tokenizer.json"),
        ("bert", "config.json"),
        ("bert-sharded", "model-00002-of-00003.safetensors"),
        ("bert-sharded", "model.safetensors.index.json"),
    ],
)
def test_no_fingerprint_for_a_folder_that_cannot_run(tiny, tmp_path, name, file, lose):
    folder = tiny(name)
    assert local_fingerprint(name, tmp_path)
    lose(folder / file)
    assert local_fingerprint(name, tmp_path) is None


def test_the_files_to_watch(tiny, tmp_path):
    folder = tiny()
    (folder / "chat_template.jinja").touch()
    (folder / "optimizer.pt").touch()
    watched = ["chat_template.jinja", "config.json", "model.safetensors", "tokenizer.json"]
    assert local_files("bert", tmp_path) == [folder, *(folder / name for name in watched)]
    assert local_files("absent", tmp_path) == [tmp_path / "absent"]
    assert local_files("openai-community/gpt2", tmp_path) == []


@pytest.mark.parametrize(
    ("card", "licence"),
    [
        ("\ufeff---\r\nlicense: 'mit'\r\n---\r\n", "mit"),
        ("---\nlicense:\n- mit\n- apache-2.0\ntags:\n- a\n---\n", "mit, apache-2.0"),
        ("---\nlicense: other\nlicense_name: own-terms\n---\n", "own-terms"),
        ("---\ntags: [a]\n---\nlicense: mit\n", None),
    ],
)
def test_licence(tiny, card, licence):
    folder = tiny()
    (folder / "README.md").write_bytes(card.encode())
    assert load_model(str(folder)).licence == licence


def test_offline_without_the_model(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(Unreachable, match="--offline"):
        load_model("some/model", offline=True)


def test_a_missing_folder_is_not_sought_on_the_hub(tmp_path):
    with pytest.raises(Unreachable, match="no model folder"):
        load_model("./models/mine", folder=tmp_path)


@pytest.fixture
def hub(tiny, tmp_path):
    """A Hub with the one repository our/tiny. `hub.run(code)` runs Python against it."""
    folder = tiny("bert-sharded")
    (folder / "README.md").write_text("---\nlicense: mit\n---\n")
    (folder / "pytorch_model.bin").write_text("never fetched")

    def answer(path):
        if "our/gated" in path:
            return 403, {"X-Error-Code": "GatedRepo"}, b""
        if "our/tiny" not in path:
            return 404, {"X-Error-Code": "RepoNotFound"}, b""
        if "/v9" in path:
            return 404, {"X-Error-Code": "RevisionNotFound"}, b""
        if path.startswith("/api/"):
            files = [{"rfilename": file.name} for file in folder.iterdir()]
            return 200, {}, json.dumps({"id": "our/tiny", "siblings": files}).encode()
        body = (folder / path.rpartition("/")[2]).read_bytes()
        return 200, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(body).hexdigest()}, body

    def run(code):
        env = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        env |= {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / "hf")}
        command = [sys.executable, "-c", f"import sys\nfrom attention_lab.models import *\n{code}"]
        server.requests.clear()
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    with loopback(answer) as server:
        server.run = run
        server.fetched = lambda: {p.rpartition("/")[2] for p in server.requests if "resolve" in p}
        yield server


def test_files_are_fetched_when_needed_and_once(hub):
    load = "m = load_model('our/tiny'); ids = m.tokenize('the cat').ids; "
    assert hub.run(load + "print(m.revision, m.licence)") == f"{COMMIT} mit"
    assert hub.fetched() == {"config.json", "README.md", "tokenizer.json"}

    trace = load + "print(len(list(m.trace([ids]))), 'huggingface_hub' in sys.modules)"
    assert hub.run(trace) == "3 True"
    assert len(hub.fetched()) > 2 and all(".safetensors" in file for file in hub.fetched())

    assert hub.run(trace) == "3 False"
    assert hub.run(f"print(load_model('our/tiny', revision='{COMMIT}').layers)") == "3"
    assert hub.requests == []


def test_a_vocabulary_in_the_cache_is_not_used_without_its_settings(hub, tmp_path):
    folder = tmp_path / "bert-sharded"
    (folder / "tokenizer.json").unlink()
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    hub.run("from huggingface_hub import hf_hub_download as get; get('our/tiny', 'vocab.txt')")
    for _ in range(2):
        assert hub.run("print(load_model('our/tiny').tokenize('The cat').ids)") == "[2, 1, 6, 3]"
    assert hub.requests == []


def test_a_cache_with_only_the_tokenizer_is_completed_or_refused(hub, tmp_path):
    folder = tmp_path / "bert-sharded"
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    (folder / "added_tokens.json").write_text('{"<x>": 11}')
    (folder / "chat_template.jinja").write_text("the {{ messages[0].content }}")
    hub.run(
        "from huggingface_hub import hf_hub_download as get\n"
        "for file in 'config.json', 'tokenizer.json': get('our/tiny', file)"
    )
    read = (
        "try: m = load_model('our/tiny', offline={})\n"
        "except Unreachable as fault: print(fault); sys.exit()\n"
        "chat = m.chat_text([dict(role='user', content='cat')])\n"
        "print(m.tokenize('The <x>').ids, chat, m.licence)"
    )
    assert "only in part" in hub.run(read.format(True))
    for offline in False, True:
        assert hub.run(read.format(offline)) == "[2, 1, 11, 3] the cat mit"


def test_a_cache_without_the_older_files_serves_offline(hub, tmp_path):
    (tmp_path / "bert-sharded/tokenizer_config.json").write_text('{"do_lower_case": false}')
    hub.run(
        "from huggingface_hub import hf_hub_download as get\n"
        "for file in 'config', 'tokenizer', 'tokenizer_config': get('our/tiny', file + '.json')"
    )
    assert hub.run("print(load_model('our/tiny', offline=True).tokenize('The').ids)") == "[2, 1, 3]"


def test_the_hubs_refusals_are_explained(hub):
    missing, gated, revision = hub.run(
        "for name, revision in ('our/typo', None), ('our/gated', None), ('our/tiny', 'v9'):\n"
        "    try: load_model(name, revision=revision)\n"
        "    except Exception as fault: print(fault.problems[0])"
    ).splitlines()
    assert "Check its spelling" in missing
    assert "is gated" in gated
    assert "no such revision" in revision


def test_no_network_is_said_at_once(hub):
    with loopback(None) as closed:
        pass
    message = hub.run(
        f"import os, time; os.environ['HF_ENDPOINT'] = '{closed.url}'; time.sleep = sys.exit\n"
        "try: load_model('our/tiny')\n"
        "except Unreachable as fault: print(fault)"
    )
    assert "could not be downloaded" in message


def test_importing_is_light(hub):
    heavy = "{'tokenizers', 'huggingface_hub', 'tensorflow', 'tqdm'}"
    assert hub.run(f"print({heavy} & set(sys.modules))") == "set()"
