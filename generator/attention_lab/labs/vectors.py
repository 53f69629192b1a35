"""The vectors lab: attention over vectors and matrices that the author writes out."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from attention_lab.faults import Fault
from attention_lab.labs.lab import Lab, layer_data
from attention_lab.labs.options import Options, written
from attention_lab.labs.state import MAX_TEXT_CHARACTERS, Rule, State, common_rules, index_rule
from attention_lab.labs.units import Tokens, whole_words
from attention_lab.maths.attention import Array, dot_scores

MAX_TOKENS, MAX_DIMENSIONS, MAX_HEADS, MAX_NUMBER = 128, 64, 32, 1e6
MATRICES = ("wq", "wk", "wv")
EDIT = re.compile(r"(x|w[qkv]\.\d+)\.(\d+)\.(\d+):(-?\d+(?:\.\d+)?(?:e-?\d+)?)", re.ASCII)


def read_matrix(options: Options, name: str, rows: int, each: str) -> Array:
    """A list of `rows` equally long lists of numbers. What it returns after a fault is empty."""
    known = len(options.faults.problems)
    matrix = options.get(name, list, [])
    for index, row in enumerate(matrix):
        if not isinstance(row, list) or not 0 < len(row) <= MAX_DIMENSIONS:
            problem = f"must be a list of 1 to {MAX_DIMENSIONS} numbers, not {written(row)}"
        elif bad := [x for x in row if type(x) not in (int, float) or not abs(x) <= MAX_NUMBER]:
            problem = f"holds {written(bad[0])}; each entry must be a number within ±1,000,000"
        elif isinstance(matrix[0], list) and len(row) != len(matrix[0]):
            problem = f"has {len(row)} numbers, but row 0 has {len(matrix[0])}; make them equal"
        else:
            continue
        options.fault(f"row {index} of {name} {problem}.", name, index)
    if len(matrix) != rows and len(options.faults.problems) == known:
        options.fault(f"{name} has {len(matrix)} rows; it needs {rows}, one a {each}.", name)
    return np.array(matrix if len(options.faults.problems) == known else [[]], dtype=float)


class VectorsLab(Lab):
    kind = "vectors"
    own_options = ("tokens", "vectors", "axes", "heads", "edits")
    modules = ("kinds/vectors.js",)
    styles = ("lab-editor.css",)

    def load(self, options: Options) -> None:
        known = len(options.faults.problems)
        self.labels = options.texts("tokens")
        if len(options.faults.problems) > known:
            return
        if not 0 < len(self.labels) <= MAX_TOKENS:
            message = f'a vectors lab needs from 1 to {MAX_TOKENS} tokens = ["the", "cat"].'
            return options.fault(message, "tokens")
        self.matrices = {"x": read_matrix(options, "vectors", len(self.labels), "token")}
        if not (width := self.matrices["x"].shape[1]):
            return
        self.axes = options.texts("axes")
        if self.axes and len(self.axes) != width:
            message = f"axes has {len(self.axes)} names, but the vectors have {width} dimensions."
            options.fault(message, "axes")
        heads = options.within("heads") or [Options({})]
        if len(heads) > MAX_HEADS:
            return options.fault(f"a vectors lab takes at most {MAX_HEADS} heads.", "heads")
        self.names = [self._read_head(head, index, width) for index, head in enumerate(heads)]
        if len(options.faults.problems) == known:
            self.credit = ("credit_vectors", {})
            self.rules = common_rules(1, index_rule(len(heads)), "matrix", panels=["editor"])
            self.rules["edits"] = Rule(type="text", default="", count=MAX_TEXT_CHARACTERS)

    def _read_head(self, head: Options, index: int, width: int) -> str:
        head.allow(["name", *MATRICES], "[[heads]] (put the lab's own options above it)")
        for name in MATRICES:
            given = name in head.data
            matrix = read_matrix(head, name, width, "dimension") if given else np.eye(width)
            self.matrices[f"{name}.{index}"] = matrix
        q, k = (self.matrices[f"{name}.{index}"].shape[1] for name in ("wq", "wk"))
        if q and k and q != k:
            head.fault(f"wq has {q} columns and wk has {k}; q·k needs them equal.", "wk")
        return head.get("name", str, "")

    def edited(self, state: State) -> dict[str, Array]:
        """The author's matrices with a reader's edits, such as "x.1.0:0.5,wq.0.3.0:2"."""
        matrices = {name: matrix.copy() for name, matrix in self.matrices.items()}
        for edit in filter(None, state["edits"].split(",")):
            match = EDIT.fullmatch(edit)
            try:
                if not match or abs(float(match[4])) > MAX_NUMBER:
                    raise LookupError
                matrices[match[1]][int(match[2]), int(match[3])] = float(match[4])
            except LookupError:
                raise Fault(
                    f'"{edit}" is not an edit of this lab. Write x.ROW.COLUMN:NUMBER or '
                    "wq.HEAD.ROW.COLUMN:NUMBER, counting from 0."
                ) from None
        return matrices

    def honour(self, state: State, patch: Mapping[str, Any]) -> None:
        super().honour(state, patch)
        self.edited(state)

    def tokens(self, state: State) -> Tokens:
        return whole_words(self.labels)

    def scores(self, state: State) -> Array:
        matrices, head = self.edited(state), state["head"]
        q, k = (matrices["x"] @ matrices[f"{name}.{head}"] for name in ("wq", "wk"))
        return dot_scores(q, k, state["scale"])

    def data(self) -> dict[str, Any]:
        return {
            "layers": [layer_data(None, len(self.names), self.matrices["wq.0"].shape[1])],
            "labels": self.labels,
            "axes": self.axes,
            "names": self.names,
            "matrices": {name: matrix.tolist() for name, matrix in self.matrices.items()},
        }
