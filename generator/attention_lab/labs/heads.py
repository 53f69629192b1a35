"""The heads lab: the attention of a trained model."""

from collections.abc import Mapping
from typing import Any

from attention_lab import models
from attention_lab.faults import Fault
from attention_lab.labs.context import Context
from attention_lab.labs.lab import layer_data
from attention_lab.labs.layered import (
    LayeredLab,
    check_size,
    head_names,
    layered_rules,
    read_layers,
    scores_size,
)
from attention_lab.labs.options import Options, written
from attention_lab.labs.packing import pack_floats, to_base64, unpack_scores
from attention_lab.labs.state import Rule, State, check
from attention_lab.labs.traces import Traces
from attention_lab.labs.units import Tokens
from attention_lab.maths.attention import Array, dot_scores
from attention_lab.maths.patterns import telling_head

MAX_TYPED_TOKENS = 128


class HeadsLab(LayeredLab):
    kind = "heads"
    own_options = ("sentences", "sentences_file", "model", "revision", "layers", "detail", "typing")
    modules: tuple[str, ...] = ("kinds/heads.js",)

    def load(self, options: Options) -> None:
        known = len(options.faults.problems)
        self.sentences = options.sentences(self.context)
        name, revision = options.get("model", str, "").strip(), options.get("revision", str, "")
        if not name and isinstance(options.data.get("model", ""), str):
            options.fault('this lab needs a model, such as model = "openai-community/gpt2".')
        self.traces = Traces(name, revision or None, read_layers(options), self.context)
        self.typing = options.get("typing", bool, False)
        self.typed_model: dict[str, Any] | None = None
        if len(options.faults.problems) > known:
            return
        with options.at("model"):
            self._load_model(options, self.traces.find(self.sentences, []), known)

    def _load_model(self, options: Options, missing: list[str], known: int) -> None:
        """Everything that can be refused is refused before the model runs."""
        with options.at("layers"):
            self.about = self.traces.describe()
        for index, text in enumerate(self.sentences):
            with options.at(*options.sentence_place(index)):
                self.traces.tokens(text)
        if len(options.faults.problems) > known:
            return
        self.layers, self.heads = self.about["layers"], self.about["heads"]
        self.causal = self.about["causal"]
        names = head_names(self.layers, self.heads)
        rules = layered_rules(len(self.sentences), self.layers, self.heads, names[0], self.causal)
        first, head, detail = 0, None, None
        with options.at("sentence"):
            first = check(rules, "sentence", options.data.get("sentence", 0))
        with options.at("head"):
            head = check(rules, "head", options.data["head"]) if "head" in options.data else None
        with options.at("detail"):
            detail = _read_detail(options.data.get("detail"), rules, names)
        if len(options.faults.problems) > known:
            return
        with options.at("typing"):
            self._prepare(1 if detail is None else len(detail))
        if len(options.faults.problems) > known:
            return

        if head is None:
            text = self.sentences[first]
            self.traces.bake([text], [], then=missing)
            head = names[telling_head(self.traces.entries[text].arrays["patterns"])]
        self.detail = [head] if detail is None and head in names else detail or []
        self.traces.bake(self.traces.find(self.sentences, self.detail), self.detail)
        self.about = self.traces.describe()
        rules["head"]["default"] = head
        self.rules = rules
        filling = {key: self.about[key] for key in ("model", "licence")}
        filling["revision"] = self.about["revision"][:10]
        self.credit = ("credit_licensed" if filling["licence"] else "credit_heads", filling)

    def _prepare(self, detail_heads: int) -> None:
        """Refuse a page that would be too large; else pack the model for typing, if wanted."""
        lengths = [len(self.traces.tokens(text)["ids"]) for text in self.sentences]
        heads, limit = len(self.layers) * self.heads, self.context.max_page_bytes
        size = sum(scores_size(n, n, heads, self.causal) for n in lengths)
        size += sum(lengths) * detail_heads * 3 * self.about["head_dim"] * 5
        advice = [f"keep fewer than its {len(self.layers)} layers, as in layers = [0, 1]"]
        advice += ["list fewer detail heads"] if detail_heads > 1 else []
        check_size(size, limit, [*advice, "use less text"])
        if not self.typing:
            return
        from attention_lab.models.packing.quantised import pack_model, packed_size

        depth = self.layers[-1] + 1
        try:
            size += packed_size(self.traces.model, depth)
            advice.append(f"drop typing, or use a smaller model than {self.about['model']}")
            check_size(size, limit, advice)
            packed = pack_model(self.traces.model, depth)
        except models.Unreachable as fault:
            if not self.context.offline:
                raise Fault(
                    f"{fault} Typing needs the model's weights; build with --offline to make "
                    "this lab with its baked sentences only."
                ) from None
            self.context.note(
                f'Lab "{self.id}": {self.about["model"]} is not on this machine, so readers get '
                "the baked sentences only and cannot type."
            )
            return
        self.typed_model = {"manifest": packed.manifest, "chunks": self.add_blobs(packed.chunks)}
        self.modules = ("kinds/typing.js", "model/worker.js")

    def honour(self, state: State, patch: Mapping[str, Any]) -> None:
        super().honour(state, patch)
        if state["text"]:
            count = len(self.tokens(state)["ids"])
            if count > MAX_TYPED_TOKENS:
                raise Fault(f"text has {count} tokens; readers can type {MAX_TYPED_TOKENS}.")
        heads = {state["head"], state["compare_head"] or state["head"]}
        if self.causal and state["mask"] == "none" and not heads <= set(self.detail):
            if "mask" in patch:
                raise Fault(
                    'mask = "none" needs scores that a causal model hides, which only the detail '
                    f"heads have. Add {written(sorted(heads - set(self.detail)))} to detail."
                )
            state["mask"] = "causal"

    def _text(self, state: State) -> str:
        """The text on show. An author's `text` is baked too, so that it can be checked."""
        text: str = state["text"] or self.sentences[state["sentence"]]
        if text not in self.traces.entries:
            self.traces.bake(self.traces.find([text], []), [])
        return text

    def tokens(self, state: State) -> Tokens:
        return self.traces.tokens(self._text(state))

    def scores(self, state: State) -> Array:
        text = self._text(state)
        if state["head"] in self.detail and text in self.traces.details:
            qkv = self.traces.details[text].arrays["qkv"][self.detail.index(state["head"])]
            return dot_scores(qkv[0].astype(float), qkv[1].astype(float), state["scale"])
        layer, head = map(int, state["head"].split("."))
        packed = self.traces.packed_layer(text, self.layers.index(layer))
        n = len(self.traces.tokens(text)["ids"])
        scores = unpack_scores(packed, head, (self.heads, n, n), self.causal)
        return scores if state["scale"] else scores * self.about["head_dim"] ** 0.5

    def data(self) -> dict[str, Any]:
        def sentence(text: str) -> dict[str, Any]:
            qkv = self.traces.details[text].arrays["qkv"] if self.detail else None
            return {
                "text": text,
                "tokens": self.traces.tokens(text),
                "axes": {"text": self.traces.tokens(text)},
                "layers": [
                    to_base64(self.traces.packed_layer(text, i)) for i in range(len(self.layers))
                ],
                "qkv": None if qkv is None else pack_floats(qkv),
            }

        unmasking = {"key": "mask", "value": "none", "reason": "no_unmasking"} | {
            "unless": self.detail
        }
        left_out = self.typing and not self.typed_model
        return {
            "opening": self.resolve(self.opening, {"text": ""} if left_out else {}),
            "layerNumbers": self.layers,
            "layers": [
                layer_data(number, self.heads, self.about["head_dim"], causal=self.causal)
                for number in self.layers
            ],
            "limits": [unmasking] if self.causal else [],
            "heads": self.heads,
            "d": self.about["head_dim"],
            "causal": self.causal,
            "detail": self.detail,
            "sentences": [sentence(text) for text in self.sentences],
            "typing": self.typed_model,
            "typingLeftOut": left_out,
        }


def _read_detail(value: object, rules: dict[str, Rule], names: list[str]) -> list[str] | None:
    if value is None:
        return None
    if value == "all":
        return names
    wanted = value if isinstance(value, list | tuple) else [value]
    for name in wanted:
        if check(rules, "head", name) not in names:
            raise Fault(f'detail takes single heads or "all"; "{name}" has no Q, K and V.')
    return [name for name in names if name in wanted]


def heads_lab(options: Mapping[str, Any], context: Context) -> HeadsLab:
    """The lab that a `lab heads` block with these options would make."""
    return HeadsLab(Options(options), context, "lab")
