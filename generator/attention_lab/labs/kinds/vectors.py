"""The vectors lab: attention over vectors and matrices that the author writes out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from attention_lab.faults import Fault
from attention_lab.labs.baking.oven import Oven
from attention_lab.labs.baking.recipe import Prepared, Recipe
from attention_lab.labs.context import Context
from attention_lab.labs.options import Options, written
from attention_lab.labs.states.rules import MAX_TEXT_CHARACTERS, Rule, State, common_rules
from attention_lab.labs.states.source import Credit, Embed, Source
from attention_lab.maths.attention import Array
from attention_lab.runs.axis import whole_words
from attention_lab.runs.layers import TEXT, Layer
from attention_lab.runs.run import Run, array_name

MAX_TOKENS, MAX_DIMENSIONS, MAX_HEADS, MAX_NUMBER = 128, 64, 32, 1e6
MATRICES = ("wq", "wk", "wv")
EDIT = re.compile(r"(x|w[qkv]\.\d+)\.(\d+)\.(\d+):(-?\d+(?:\.\d+)?(?:e-?\d+)?)", re.ASCII)


@dataclass(frozen=True)
class VectorsRecipe(Recipe):
    own_options = ("tokens", "vectors", "axes", "heads", "edits")

    labels: Sequence[str]
    axes: Sequence[str]
    head_names: Sequence[str]
    matrices: Mapping[str, Array]  # "x", and "wq.0", "wk.0", "wv.0" and so on

    @classmethod
    def read(cls, options: Options, context: Context) -> Self:
        with options.step() as step:
            labels = step.texts("tokens")
        if not 0 < len(labels) <= MAX_TOKENS:
            message = f'a vectors lab needs from 1 to {MAX_TOKENS} tokens = ["the", "cat"].'
            raise Fault(message, line=options.line("tokens"))
        matrices = {"x": _read_matrix(options, "vectors", len(labels), "token")}
        width, axes = matrices["x"].shape[1], options.texts("axes")
        if axes and len(axes) != width:
            message = f"axes has {len(axes)} names, but the vectors have {width} dimensions."
            options.fault(message, "axes")
        heads = options.within("heads") or [Options({})]
        if len(heads) > MAX_HEADS:
            raise Fault(
                f"a vectors lab takes at most {MAX_HEADS} heads.", line=options.line("heads")
            )
        for index, head in enumerate(heads):
            matrices |= {f"{name}.{index}": w for name, w in _read_head(head, width).items()}
        return cls(labels, axes, [head.get("name", str, "") for head in heads], matrices)

    def prepare(self, options: Options, oven: Oven) -> Prepared:
        return Prepared(lambda: VectorsSource(self))


def _read_matrix(options: Options, name: str, rows: int, each: str) -> Array:
    """A list of `rows` equally long lists of numbers."""
    with options.step() as step:
        matrix = step.get(name, list, [])
        for index, row in enumerate(matrix):
            if problem := _row_problem(row, matrix[0]):
                step.fault(f"row {index} of {name} {problem}.", name, index)
    if len(matrix) != rows:
        message = f"{name} has {len(matrix)} rows; it needs {rows}, one a {each}."
        raise Fault(message, line=options.line(name))
    return np.array(matrix, dtype=float)


def _row_problem(row: object, first: object) -> str | None:
    if not isinstance(row, list) or not 0 < len(row) <= MAX_DIMENSIONS:
        return f"must be a list of 1 to {MAX_DIMENSIONS} numbers, not {written(row)}"
    if bad := [x for x in row if type(x) not in (int, float) or not abs(x) <= MAX_NUMBER]:
        return f"holds {written(bad[0])}; each entry must be a number within ±1,000,000"
    if isinstance(first, list) and len(row) != len(first):
        return f"has {len(row)} numbers, but row 0 has {len(first)}; make them equal"
    return None


def _read_head(head: Options, width: int) -> dict[str, Array]:
    """Its matrices, but for those with a fault. One that is left out is the identity."""
    head.allow(["name", *MATRICES], "[[heads]] (put the lab's own options above it)")
    matrices = {}
    for name in MATRICES:
        with head.at(name):
            given = name in head.data
            matrices[name] = (
                _read_matrix(head, name, width, "dimension") if given else np.eye(width)
            )
    columns = [matrices[name].shape[1] for name in ("wq", "wk") if name in matrices]
    if len(set(columns)) > 1:
        head.fault("wq has {} columns and wk has {}; q·k needs them equal.".format(*columns), "wk")
    return matrices


class VectorsSource(Source):
    credit = Credit("credit_vectors")
    modules = ("kinds/vectors.js",)
    styles = ("lab-editor.css",)

    def __init__(self, recipe: VectorsRecipe) -> None:
        self.recipe = recipe
        heads = len(recipe.head_names)
        self.layers = [Layer(None, heads, heads, recipe.matrices["wq.0"].shape[1])]
        self.rules = common_rules(1, self.layers, panels=["editor"])
        self.rules["edits"] = Rule(type="text", default="", count=MAX_TEXT_CHARACTERS)

    def check_state(self, state: State) -> None:
        super().check_state(state)
        self._edited(state["edits"])

    def run(self, state: State) -> Run:
        matrices, labels = self._edited(state["edits"]), self.recipe.labels
        arrays = {
            array_name(head, vector): matrices["x"] @ matrices[f"w{vector}.{head.number}"]
            for head in self.needed_heads(state)
            for vector in "qkv"
        }
        return Run(" ".join(labels), {TEXT: whole_words(labels)}, self.layers, arrays)

    def _edited(self, edits: str) -> Mapping[str, Array]:
        """The author's matrices with a reader's edits, such as "x.1.0:0.5,wq.0.3.0:2"."""
        matrices = dict(self.recipe.matrices)
        for edit in filter(None, edits.split(",")):
            match = EDIT.fullmatch(edit)
            try:
                if not match or abs(float(match[4])) > MAX_NUMBER:
                    raise LookupError
                matrices[match[1]] = matrix = matrices[match[1]].copy()
                matrix[int(match[2]), int(match[3])] = float(match[4])
            except (LookupError, OverflowError):
                raise Fault(
                    f'"{edit}" is not an edit of this lab. Write x.ROW.COLUMN:NUMBER or '
                    "wq.HEAD.ROW.COLUMN:NUMBER, counting from 0."
                ) from None
        return matrices

    def payload(self, opening: State, embed: Embed) -> dict[str, Any]:
        recipe = self.recipe
        return {
            "labels": recipe.labels,
            "axes": recipe.axes,
            "names": recipe.head_names,
            "matrices": {name: matrix.tolist() for name, matrix in recipe.matrices.items()},
        }
