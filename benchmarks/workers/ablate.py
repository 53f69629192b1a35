"""ablate.py MODEL TEXT_FILE OUT: the top token's probability with each head of GPT-2 off alone.

This is how it is done with `transformers`: a hook zeroes one head's output, and the model runs.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

name, source, out = sys.argv[1:]
torch, transformers = import_module("torch"), import_module("transformers")
model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
inputs = tokenizer(Path(source).read_text("utf-8"), return_tensors="pt")
layers, heads = model.config.n_layer, model.config.n_head


def probabilities() -> Any:
    with torch.inference_mode():
        return model(**inputs, logits_to_keep=1).logits[0, -1].softmax(-1)


def without(layer: int, head: int) -> Any:
    def zero(_: Any, arguments: tuple[Any]) -> None:
        arguments[0].unflatten(-1, (heads, -1))[..., head, :] = 0

    with model.transformer.h[layer].attn.c_proj.register_forward_pre_hook(zero):
        return probabilities()


top = probabilities().argmax()
found = [float(without(*place)[top]) for place in np.ndindex(layers, heads)]
np.save(out, np.reshape(found, (layers, heads)))
