"""A checkpoint's tensors under our names, checked against the config."""

from attention_lab.faults import Fault
from attention_lab.maths.attention import Array
from attention_lab.models.hub.checkpoint import Checkpoint
from attention_lab.models.hub.files import refuse
from attention_lab.models.network.family import Family, Indices, Part, StoredPart

# Constants that older releases of transformers saved beside the learned tensors.
BUFFERS = (
    "attn.bias",
    "attention.bias",
    "masked_bias",
    "inv_freq",
    "position_ids",
    "token_type_ids",
)
MOST_KEPT = 2 * 10**9  # bytes; the rest of a larger model is read again on each pass


def stored_parts(family: Family) -> dict[str, StoredPart]:
    """Every part of a model, by our name."""
    parts = family.embedding_parts()
    for layer in range(len(family.layers)):
        prefix = family.layer_prefix.format(layer)
        for name, stored in family.block_parts(layer).items():
            parts[f"{layer}.{name}"] = stored._replace(name=prefix + stored.name)
    return parts


class CheckpointParameters:
    """A part is read when it is asked for, and leaves memory after use unless `keep` was called."""

    def __init__(self, checkpoint: Checkpoint, family: Family) -> None:
        self._checkpoint, self._stored = checkpoint, stored_parts(family)
        self._weights: dict[str, str] = {}  # our name -> the tensor's
        self._biases: dict[str, str] = {}
        self._kept: dict[str, Part] = {}
        self._room = 0  # bytes that `_kept` may yet take

        unused = self._body_tensors()
        tied = f"{family.tied_tokens}.weight"
        if family.tied and tied in checkpoint.places:
            unused.setdefault(f"{self._stored['tokens'].name}.weight", tied)
        for part, stored in self._stored.items():
            self._weights[part] = self._take(unused, f"{stored.name}.weight", stored)
            if stored.bias and f"{stored.name}.bias" in unused:
                vector = StoredPart(stored.name, stored.shape[:1])
                self._biases[part] = self._take(unused, f"{stored.name}.bias", vector)

        # A tensor that we would pass over means a variant that we would compute wrongly.
        body = ("embeddings.", *map(family.layer_prefix.format, range(len(family.layers))))
        for name in unused:
            if name.startswith(body) and not name.endswith(BUFFERS):
                raise refuse(checkpoint.files.name, f"the tensor {name}")

    def _body_tensors(self) -> dict[str, str]:
        """Tensors by their names in a bare model. With a task head they have a prefix: "bert."."""
        names = self._checkpoint.places
        anchor = f"{self._stored['0.out'].name}.weight"
        prefixes = [name.removesuffix(anchor) for name in names if name.endswith(anchor)]
        prefix = min(prefixes, key=len, default="")
        return {_modern(n.removeprefix(prefix)): n for n in names if n.startswith(prefix)}

    def _take(self, unused: dict[str, str], name: str, stored: StoredPart) -> str:
        model = self._checkpoint.files.name
        if name not in unused:
            raise Fault(f'the model "{model}" lacks {name}, which its config needs')
        tensor = unused.pop(name)
        shape = self._checkpoint.places[tensor].shape
        expected = stored.shape[::-1] if stored.transposed else stored.shape
        if shape != expected:
            raise Fault(
                f'{tensor} of the model "{model}" has the shape {shape}, '
                f"but its config.json says {expected}"
            )
        return tensor

    def keep(self) -> None:
        if not self._kept:
            self._room = MOST_KEPT

    def __getitem__(self, name: str) -> Part:
        if name in self._kept:
            return self._kept[name]
        part = self._read(name)
        if part.weight.nbytes <= self._room:
            self._room -= part.weight.nbytes
            # Copies, since a mapped tensor holds its file open, and changes when the file does.
            bias = None if part.bias is None else part.bias.copy()
            part = self._kept[name] = Part(part.weight.copy(order="K"), bias)
        return part

    def _read(self, name: str) -> Part:
        weight = self._checkpoint.tensor(self._weights[name])
        bias = self._checkpoint.tensor(self._biases[name]) if name in self._biases else None
        return Part(weight.T if self._stored[name].transposed else weight, bias)

    def rows(self, table: str, indices: Indices) -> Array:
        return self._checkpoint.rows(self._weights[table], indices)


def _modern(name: str) -> str:
    """The first BERT checkpoints call a norm's weight gamma and its bias beta."""
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
