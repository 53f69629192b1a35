"""The heads lab: the attention of a trained model that we run."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from attention_lab.faults import Fault
from attention_lab.labs.baking.focus import Focus, choose_layers
from attention_lab.labs.baking.oven import Order, Oven
from attention_lab.labs.baking.recipe import Prepared, Recipe
from attention_lab.labs.baking.shelf import Named, Shelf
from attention_lab.labs.baking.tracing import ModelOptions, Tracing
from attention_lab.labs.baking.typing import Carried
from attention_lab.labs.context import Context
from attention_lab.labs.kinds.layered import LayeredSource
from attention_lab.labs.kinds.typing import TypingSource, check_typed
from attention_lab.labs.options import Options
from attention_lab.labs.sentences import read_sentences, sentence_place
from attention_lab.labs.states.rules import MAX_TEXT_CHARACTERS
from attention_lab.labs.states.source import Source
from attention_lab.models import Model, Unreachable, packed_size
from attention_lab.models.running import Prompt, model_origin
from attention_lab.runs.axis import Axis
from attention_lab.runs.entries import baked_run, origin_of
from attention_lab.runs.layers import TEXT
from attention_lab.runs.run import Run
from attention_lab.runs.store import EntryKey


@dataclass
class Survey:
    """What is known of a lab's prompts before any model runs."""

    tracing: Tracing
    lengths: dict[Prompt, int] = field(default_factory=dict)
    model: Model | None = None  # None if everything is baked
    axes: dict[Prompt, Axis] = field(default_factory=dict)  # for that model to run on
    refused: dict[str, Fault] = field(default_factory=dict)  # typed texts that it cannot take


@dataclass(frozen=True)
class HeadsRecipe(Recipe):
    own_options = ("sentences", "sentences_file", "model", "revision", "layers", "detail", "typing")

    model: ModelOptions
    sentences: Sequence[Prompt]
    typing: bool
    context: Context
    typed: Sequence[Prompt] = ()

    @classmethod
    def read(cls, options: Options, context: Context) -> Self:
        model, typing = ModelOptions.read(options, context), options.get("typing", bool, False)
        recipe = cls(model, read_sentences(options, context), typing, context)
        states = [options, *Options(options.data).within("expect")]
        return recipe.with_typed(state.data.get("text", "") for state in states)

    def with_typed(self, texts: Iterable[object]) -> Self:
        if not self.typing:
            return self
        valid = (text for text in texts if type(text) is str and len(text) <= MAX_TEXT_CHARACTERS)
        return replace(self, typed=[*self.typed, *(Prompt(t.strip()) for t in valid if t.strip())])

    def wanted(self) -> Iterable[tuple[Named, EntryKey]]:
        return ((self.model.named, self.model.scores_key(prompt)) for prompt in self.sentences)

    def prepare(self, options: Options, oven: Oven) -> Prepared:
        """Everything that can be refused is refused before the model runs."""
        carried, note = None, ""
        with options.step() as step, step.at("model"):
            shelf = oven.shelf(self.model.named)
            survey = self._survey_shelf(options, shelf) or self._survey_model(options, shelf)
        with options.step() as step, step.at("typing"):
            self._check_size(survey, 0)
            if self.typing:
                carried, note = self._carry(survey, oven)
        if (
            carried
            and self.model.load(self.context.offline).revision != survey.tracing.origin.revision
        ):
            survey = self._survey_model(options, shelf)  # readers must type into the baked model
        tracing = survey.tracing
        order = Order(tracing.lacking(survey.axes), tracing.bake)
        if survey.model:
            oven.add(survey.model, tracing.layers, order)

        def load(sentence: int) -> Run:
            return tracing.run(self.sentences[sentence])

        def source() -> Source:
            with options.step() as step, step.at("model"):
                if order.fault:
                    raise order.fault
            if self.typing:
                return TypingSource(load, tracing, carried, survey.refused)
            return LayeredSource(load, len(self.sentences), tracing.focus, tracing.origin)

        return Prepared(source, shelf, note)

    def _survey_shelf(self, options: Options, shelf: Shelf) -> Survey | None:
        """None unless all is baked, by one revision of the model."""
        first = shelf.get(self.model.scores_key(self.sentences[0]), shelf.fingerprint)
        if first is None:
            return None
        layers = baked_run("", first).layers
        focus = Focus.read(options, layers, len(self.sentences))
        survey = Survey(Tracing(self.model, shelf, origin_of(first), layers, self.sentences, focus))
        tracing = survey.tracing
        for prompt in dict.fromkeys([tracing.opening, *self.sentences, *self.typed]):
            if not (run := tracing.scores(prompt)):
                return None
            tracing.focus = tracing.focus.settled(run)
            if not tracing.has_detail(prompt):
                return None
            survey.lengths[prompt] = len(run.axes[TEXT])
        return survey

    def _survey_model(self, options: Options, shelf: Shelf) -> Survey:
        model = self.model.load(self.context.offline)
        with options.step() as step, step.at("layers"):
            layers = choose_layers(self.model.layers, model.attention_layers)
        axes, refused = {}, {}
        with options.step() as step:
            for index, prompt in enumerate(self.sentences):
                with step.at(*sentence_place(options, index)):
                    axes[prompt] = prompt.read_by(model)
            focus = Focus.read(options, layers, len(self.sentences))
        for prompt in self.typed:
            try:
                check_typed(len(axis := prompt.read_by(model)))
                axes[prompt] = axis
            except Fault as fault:  # which is reported at the claim or link that has this text
                refused[prompt.text] = fault
        shelf.relied_on.clear()
        tracing = Tracing(self.model, shelf, model_origin(model), layers, self.sentences, focus)
        if opening := tracing.scores(tracing.opening):
            tracing.focus = focus.settled(opening)
        lengths = {prompt: len(axis) for prompt, axis in axes.items()}
        return Survey(tracing, lengths, model, axes, refused)

    def _check_size(self, survey: Survey, model_bytes: int) -> None:
        focus, layers = survey.tracing.focus, survey.tracing.layers
        lengths = map(survey.lengths.__getitem__, self.sentences)
        sizes: dict[Hashable, float] = {
            id(self): focus.page_bytes(layers, ((n, n) for n in lengths))
        }
        advice = focus.shrinking(layers)
        if model_bytes:
            sizes[self.model.named, layers[-1]] = model_bytes
            advice.append(f"drop typing, or use a smaller model than {survey.tracing.origin.model}")
        self.context.reserve(sizes, advice)

    def _carry(self, survey: Survey, oven: Oven) -> tuple[Carried | None, str]:
        """The model for the page, or else a note on why an offline build has none."""
        depth = (survey.tracing.layers[-1].number or 0) + 1
        try:
            model = self.model.load(self.context.offline)
            self._check_size(survey, packed_size(model, depth))
            return oven.carry(model, depth), ""
        except Unreachable as fault:
            if not self.context.offline:
                raise Fault(
                    f"{fault} Typing needs the model's weights; build with --offline to make "
                    "this lab with its baked sentences only."
                ) from None
        name = survey.tracing.origin.model
        return None, (
            f"{name} is not on this machine, so readers of this lab get the baked sentences "
            "only and cannot type."
        )
