"""A model of transformers with hooks on it, for make_reference.py. It needs torch."""

import sys
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import torch
import transformers as hf

# By model_type: the list of layers, W_O within a layer, and the last step of the MLP.
BERT = ("encoder.layer", "attention.output.dense", "output.dense")
MODULES = defaultdict(
    lambda: ("layers", "self_attn.o_proj", "mlp"),
    {"bert": BERT, "roberta": BERT, "xlm-roberta": BERT},
    distilbert=("transformer.layer", "attention.out_lin", "ffn"),
    modernbert=("layers", "attn.Wo", "mlp"),
    gpt2=("h", "attn.c_proj", "mlp"),
    gpt_neox=("layers", "attention.dense", "mlp"),
    gemma3_text=("layers", "self_attn.o_proj", "post_feedforward_layernorm"),
)


def unrounded_softmax(scores, dim, dtype=None):
    """transformers rounds scores to float32 here, even in a float64 model."""
    return scores.softmax(dim)


class Hooked:
    def __init__(self, name, dtype=torch.float32):
        config = hf.AutoConfig.from_pretrained(name)
        kind = getattr(hf, config.architectures[0])
        self.model = kind.from_pretrained(name, attn_implementation="eager", dtype=dtype)
        self.heads = config.num_attention_heads
        layers, self.out, self.mlp = MODULES[config.model_type]
        self.attended = "post_attention_layernorm" if "gemma" in config.model_type else self.out
        self.layers = self.model.base_model.get_submodule(layers)

    @contextmanager
    def switched_off(self, heads):
        """Zero the input of W_O for each (layer, head)."""
        with ExitStack() as hooks:
            for layer, head in heads:

                def zero(_, inputs, head=head):
                    z = inputs[0].clone()
                    z.unflatten(-1, (self.heads, -1))[..., head, :] = 0
                    return z

                out = self.layers[layer].get_submodule(self.out)
                hooks.enter_context(out.register_forward_pre_hook(zero))
            yield

    def probabilities(self, ids, position, off=()):
        with self.switched_off(off), patch("torch.nn.functional.softmax", unrounded_softmax):
            output = self.model(torch.tensor([ids]))
        logits = output.get("prediction_logits", output.get("logits"))[0]
        return (logits if logits.ndim == 1 else logits[position]).softmax(-1)

    def lens(self, ids, position, stream):
        """What the model says when `stream` takes the place of its last layer's output."""
        with self.layers[-1].register_forward_hook(lambda *_: stream[None]):
            return self.probabilities(ids, position)

    def watch(self, ids, off=()):
        """Named activations, each with the layers along its first axis."""
        seen = defaultdict(list)
        source = sys.modules[type(self.model).__module__]
        attend = source.eager_attention_forward

        def watched(module, q, k, v, *args, **options):
            z, weights = attend(module, q, k, v, *args, **options)
            seen["v"].append(v[0].repeat_interleave(self.heads // v.shape[1], 0))
            seen["weights"].append(weights[0])
            return z, weights

        def keep(module, given=None, made=None):
            def hook(_, inputs, output):
                seen[given].append(inputs[0][0].clone())
                seen[made].append(output[0].clone())

            hooks.enter_context(module.register_forward_hook(hook))

        with ExitStack() as hooks, patch.object(source, "eager_attention_forward", watched):
            for layer in self.layers:
                keep(layer, "inputs", "outputs")
                keep(layer.get_submodule(self.out), given="z")
                keep(layer.get_submodule(self.attended), made="attention_update")
                keep(layer.get_submodule(self.mlp), made="mlp_update")
            self.probabilities(ids, 0, off)
        return {name: torch.stack(each) for name, each in seen.items() if name}

    def projected_norms(self, x):
        """The length of each vector after its head's rows of W_O: [layers, h, n, d] -> [..., n]."""
        outs = [layer.get_submodule(self.out) for layer in self.layers]
        rows = [out.weight.T if isinstance(out, torch.nn.Linear) else out.weight for out in outs]
        return (x @ torch.stack(rows).unflatten(1, (self.heads, -1))).norm(dim=-1)

    def generate(self, ids, count, off=()):
        with self.switched_off(off), patch("torch.nn.functional.softmax", unrounded_softmax):
            prompt = torch.tensor([ids])
            seen = torch.ones_like(prompt)
            whole = self.model.generate(
                prompt, attention_mask=seen, max_new_tokens=count, do_sample=False
            )
        return whole[0, len(ids) :]
