"""Finding a model by name: in a local folder, in the Hugging Face cache, or on the Hub."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from attention_lab.faults import Fault
from attention_lab.models.hub.files import ModelFiles, Unreachable
from attention_lab.models.hub.fingerprints import fingerprint
from attention_lab.models.hub.folders import local_folder, user_cache

HUB_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)
REVISION = re.compile(r"\w[\w.+-]{0,95}(/\w[\w.+-]{0,95}){0,5}", re.ASCII)
TIMEOUT = 30  # seconds to wait for a repository's list of files
# Small files that are wanted later, perhaps offline. They come along with any other.
COMPANIONS = ("README.md", "chat_template.jinja")


class HubFiles(ModelFiles):
    """One commit of a Hub repository. A file that is in the cache costs no request."""

    def __init__(self, name: str, revision: str, offline: bool) -> None:
        self.name, self.revision, self.offline = name, revision, offline
        repository = hub_cache() / f"models--{name.replace('/', '--')}"
        ref = repository / "refs" / revision
        commit = ref.read_text().strip() if ref.is_file() else revision
        folder = repository / "snapshots" / commit
        if not (folder / "config.json").is_file():
            # Asking for the list first fails at once with no network; a download keeps retrying.
            if "config.json" not in self._listing:
                raise Fault(f'"{name}" has no config.json, so it is not a transformers model')
            folder = self._download("config.json").parent
        super().__init__(name, folder.name, folder)

    def fetch(self, file: str) -> bool:
        if not self._known(file):
            for each in dict.fromkeys([file, *COMPANIONS]):
                if not self._known(each):
                    self._settle(each)
        return self.has(file)

    def _known(self, file: str) -> bool:
        """Whether the cache can answer. Another program may have fetched only some files."""
        return self.has(file) or self._lack_note(file).is_file()

    def _lack_note(self, file: str) -> Path:
        """The Hub's client notes a file that a commit lacks by leaving an empty one here."""
        return self.folder.parents[1] / ".no_exist" / self.revision / file

    def _settle(self, file: str) -> None:
        """Download the file, or note that there is none."""
        if file in self._listing:
            self._download(file)
            return
        with suppress(OSError):
            self._lack_note(file).parent.mkdir(parents=True, exist_ok=True)
            self._lack_note(file).touch()

    @cached_property
    def _listing(self) -> set[str]:
        with self._asking_the_hub():
            from huggingface_hub import model_info

            info = model_info(self.name, revision=self.revision, timeout=TIMEOUT)
        return {file.rfilename for file in info.siblings or []}

    def _download(self, file: str) -> Path:
        with self._asking_the_hub():
            from huggingface_hub import hf_hub_download

            path = hf_hub_download(self.name, file, revision=self.revision, cache_dir=hub_cache())
        return Path(path)

    @contextmanager
    def _asking_the_hub(self) -> Iterator[None]:
        if self.offline:
            raise Unreachable(
                f'the model "{self.name}" has not been downloaded, or only in part, and '
                "--offline forbids it. Run once without --offline, or name a local folder."
            )
        try:
            yield
        except Exception as error:  # the client's releases use different HTTP libraries
            raise self._explain(error) from None

    def _explain(self, error: Exception) -> Fault:
        from huggingface_hub import errors

        model = f'the model "{self.name}"'
        if isinstance(error, errors.GatedRepoError):
            return Unreachable(
                f"{model} is gated. Accept its terms on huggingface.co, then set HF_TOKEN."
            )
        if isinstance(error, errors.RevisionNotFoundError):
            return Fault(f"{model} has no such revision. Give a branch, a tag or a commit.")
        if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
            return Fault(
                f"{model} is neither a folder nor a repository on huggingface.co. "
                "Check its spelling; for a private repository, set HF_TOKEN."
            )
        reason = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        return Unreachable(
            f"{model} could not be downloaded ({reason.rstrip('.')}). "
            "Check its name and your connection, or name a local folder."
        )


def hub_cache() -> Path:
    """The cache that `huggingface_hub` uses, found without the cost of importing it."""
    env = os.environ
    home = Path(env.get("HF_HOME") or user_cache() / "huggingface")
    cache = env.get("HF_HUB_CACHE") or env.get("HUGGINGFACE_HUB_CACHE") or home / "hub"
    return Path(os.path.expandvars(cache)).expanduser()


def find_files(name: str, revision: str | None, offline: bool, folder: Path) -> ModelFiles:
    """A local folder of that name if it holds a model, or else the Hub's repository."""
    path = local_folder(name, folder)
    if path and (path / "config.json").is_file():
        if revision is not None:
            raise Fault(f'"{name}" is a local folder, which has no revisions. Remove `revision`.')
        return ModelFiles(path.name, fingerprint(path), path)
    if path:
        raise Fault(f'the folder "{name}" has no config.json. Save a model with save_pretrained.')
    if not HUB_NAME.fullmatch(name):
        raise Unreachable(
            f'there is no model folder "{name}", and it is not a Hub name '
            'such as "openai-community/gpt2"'
        )
    if revision is not None and not REVISION.fullmatch(revision):
        raise Fault(f'"{revision}" is not a revision. Give a branch, a tag or a commit.')
    return HubFiles(name, revision or "main", offline)
