"""Labs and runs with no lesson round them."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence

from attention_lab.labs import Context, Lab, bake, open_lab, read_spec
from attention_lab.labs.baking.focus import choose_layers
from attention_lab.labs.baking.recipe import Recipe
from attention_lab.labs.baking.tracing import ModelOptions
from attention_lab.labs.kinds.supplied import SuppliedRecipe
from attention_lab.labs.options import Options
from attention_lab.models.running import Prompt, model_origin, run_each
from attention_lab.runs.run import Origin, Run
from attention_lab.runs.store import Store


def single_lab(options: Options, context: Context, recipe: Recipe | None = None) -> Lab:
    """The lab that a `lab heads` block with these options would make, by the same steps."""
    spec = read_spec("heads", options, context, "lab", recipe)
    plan = bake([spec], Store(None))[spec]
    if plan.note:
        print(plan.note, file=sys.stderr)
    return open_lab(plan)


def supplied_lab(runs: Sequence[Run], origin: Origin, options: Options, context: Context) -> Lab:
    return single_lab(options, context, SuppliedRecipe(lambda: (runs, origin), context))


def run_prompts(
    options: ModelOptions, prompts: Iterable[Prompt], offline: bool, keep: Collection[str]
) -> tuple[Iterator[Run], Origin]:
    """Runs that are made as they are read, and whose they are."""
    model = options.load(offline)
    layers = choose_layers(options.layers, model.attention_layers)

    def runs() -> Iterator[Run]:
        yield from run_each(model, prompts, layers, keep)
        model.keep_in_memory()  # for the next call, if this process makes one

    return runs(), model_origin(model)
