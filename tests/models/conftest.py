import pytest

from attention_lab.models import load_model
from attention_lab.models.packing.quantised import pack_model
from models.references import MINILM, write_tokenizer
from models.variants import copy_tiny


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ATTENTION_LAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("TFHUB_CACHE_DIR", raising=False)


@pytest.fixture
def tiny(tmp_path):
    """Copy a tiny checkpoint, with a tokenizer and any changes to its config. Gives its path."""

    def copy(name="bert", **changes):
        folder = copy_tiny(name, tmp_path / name, changes)
        write_tokenizer(folder)
        return folder

    return copy


@pytest.fixture(scope="session")
def minilm(tmp_path_factory):
    """all-MiniLM-L6-v2, packed afresh."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ATTENTION_LAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        return pack_model(load_model(MINILM))
