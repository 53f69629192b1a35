"""distiluse against sentence-transformers, and SavedModels through the real `hub.load`."""

import os
import shutil
import socket
import sys

import numpy as np
import pytest

from attention_lab.faults import Fault
from attention_lab.models import (
    Unreachable,
    load_encoder,
    local_fingerprint,
)
from attention_lab.models.encoders import encoder as encoders
from attention_lab.models.encoders import tfhub_cache
from models.references import INPUTS, recorded
from models.saved_models import (
    archive,
    expected_vectors,
    loopback,
    make_saved_model,
    serve_saved_model,
)

WORDS = INPUTS["words"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return make_saved_model(tmp_path_factory.mktemp("saved") / "mine")


def test_distiluse_matches_sentence_transformers(monkeypatch, capsys):
    encoder = load_encoder("distiluse")
    vectors = encoder.embed(WORDS)
    assert vectors.dtype == np.float32
    assert np.abs(vectors - recorded("distiluse")).max() < 1e-6
    assert "Embedding" not in capsys.readouterr().err

    monkeypatch.setattr(encoders, "BATCH", 3)
    assert np.abs(encoder.embed(WORDS) - recorded("distiluse")).max() < 1e-6
    assert "10/10" in capsys.readouterr().err
    assert encoder.embed([]).shape == (0, 512)


@pytest.mark.parametrize(
    "lose", [os.remove, lambda file: file.write_text("version https://git-lfs")]
)
@pytest.mark.parametrize(
    "file",
    ["saved_model.pb", "variables/variables.index", "variables/variables.data-00000-of-00001"],
)
def test_no_fingerprint_for_a_saved_model_that_cannot_run(saved, tmp_path, file, lose):
    folder = shutil.copytree(saved, tmp_path / "copy")
    assert local_fingerprint("copy", tmp_path)
    lose(folder / file)
    assert local_fingerprint("copy", tmp_path) is None


def test_an_unknown_name_gets_a_suggestion(tmp_path):
    with pytest.raises(Fault, match='Did you mean "distiluse"'):
        load_encoder("distilluse", folder=tmp_path)


def test_a_folder(saved):
    encoder = load_encoder("mine", folder=saved.parent)
    assert encoder.name == "mine (SavedModel)"
    assert encoder.revision == local_fingerprint("mine", saved.parent)
    np.testing.assert_allclose(encoder.embed(WORDS), expected_vectors(WORDS), atol=1e-6)


def test_other_sizes_are_refused(tmp_path):
    encoder = load_encoder(str(make_saved_model(tmp_path / "narrow", dimensions=128)))
    with pytest.raises(Fault, match=r"128 numbers.*512"):
        encoder.embed(["cat"])


def test_a_url_is_fetched_once_and_keeps_its_secrets(saved, capsys):
    with serve_saved_model(saved) as server:
        url = f"{server.url}/encoder/1?token=secret"
        with pytest.raises(Unreachable, match="--offline"):
            load_encoder(url, offline=True)
        encoder = load_encoder(url)
        assert load_encoder(url).revision == load_encoder(url, offline=True).revision
        with pytest.raises(Fault, match="user name") as fault:
            load_encoder(url.replace("//", "//me:secret@"))
    assert server.requests == ["/encoder/1?token=secret&tf-hub-format=compressed"]
    assert encoder.name == f"{server.url}/encoder/1"
    np.testing.assert_allclose(encoder.embed(WORDS), expected_vectors(WORDS), atol=1e-6)
    out, err = capsys.readouterr()
    assert "Downloading" in err
    assert "secret" not in out + err + str(fault.value)
    assert "TFHUB_CACHE_DIR" not in os.environ and socket.getdefaulttimeout() is None


def test_use_is_googles_handle_in_the_cache_that_tensorflow_hub_keeps(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("TFHUB_CACHE_DIR", str(tmp_path))
    with pytest.raises(Unreachable, match=r"tfhub\.dev/google/universal-sentence-encoder/4"):
        load_encoder("use", offline=True)
    from tensorflow_hub.compressed_module_resolver import _module_dir

    shutil.copytree(saved, _module_dir(encoders.USE))
    assert load_encoder("use", offline=True).name == "Google Universal Sentence Encoder v4"


@pytest.mark.parametrize("file", ["saved_model.pb", "variables/variables.data-00000-of-00001"])
def test_a_broken_cache_entry_is_fetched_again(saved, file):
    with serve_saved_model(saved) as server:
        entry = shutil.copytree(saved, tfhub_cache.cache_entry(server.url))
        (entry / file).write_bytes((entry / file).read_bytes()[:500])
        with pytest.raises(Unreachable, match="damaged"):
            load_encoder(server.url, offline=True)
        vectors = load_encoder(server.url).embed(WORDS)
    np.testing.assert_allclose(vectors, expected_vectors(WORDS), atol=1e-6)


@pytest.mark.parametrize("failure", ["missing", "a web page", "cut short"])
def test_a_failed_download_leaves_nothing(saved, failure):
    body = archive(saved)[:50_000] if failure == "cut short" else b"<html>"
    with loopback(lambda _: (404 if failure == "missing" else 200, {}, body)) as server:
        with pytest.raises(Unreachable, match="could not be downloaded"):
            load_encoder(server.url)
        assert list(tfhub_cache.cache_entry(server.url).parent.iterdir()) == []


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(tfhub_cache, "TIMEOUT", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(Unreachable, match="timed out"),
    ):
        load_encoder(f"http://127.0.0.1:{silent.getsockname()[1]}/model")


def test_the_missing_extra_is_named(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow_hub", None)
    with serve_saved_model(saved) as server, pytest.raises(Fault, match=r"\.\[use\]"):
        load_encoder(server.url)
    assert server.requests == []
