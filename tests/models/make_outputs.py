"""The part of make_reference.py that records outputs. `references.outputs` describes the arrays."""

from itertools import product

import numpy as np
import torch
import transformers as hf
from hooked import Hooked
from output_cases import (
    DIMENSIONS,
    GENERATED,
    REAL,
    SAMPLING,
    SMALL,
    SMALL_IDS,
    SMALL_OFF,
    TOP,
    VECTORS,
)
from variants import REFERENCE, copy_tiny


def record(hooked, ids, position, off, effects):
    intact, ablated = hooked.probabilities(ids, position), hooked.probabilities(ids, position, off)
    seen, seen_off = hooked.watch(ids), hooked.watch(ids, off)
    lens = torch.stack([hooked.lens(ids, position, stream) for stream in seen["outputs"]])
    found = {"ids": ids, "position": position, "off_last_weights": seen_off["weights"][-1]}
    for name, probabilities, k in [("top", intact, TOP), ("off", ablated, TOP), ("lens", lens, 3)]:
        top = probabilities.topk(min(k, len(intact)))
        found |= {f"{name}_ids": top.indices, f"{name}_probabilities": top.values}
    for name in VECTORS:
        found[name] = seen[name][:, position, :DIMENSIONS]
        found[f"{name}_norms"] = seen[name][:, position].norm(dim=-1)
    z = seen["z"].unflatten(-1, (hooked.heads, -1)).swapaxes(1, 2)
    found["head_norms"] = hooked.projected_norms(z)[..., position]
    found["value_norms"] = hooked.projected_norms(seen["v"])
    if effects:
        heads = product(range(len(hooked.layers)), range(hooked.heads))
        each = [hooked.probabilities(ids, position, [head])[intact.argmax()] for head in heads]
        found["effects"] = torch.stack(each).view(-1, hooked.heads)
    if hooked.model.can_generate():
        found["generated"] = hooked.generate(ids, GENERATED)
        found["off_generated"] = hooked.generate(ids, GENERATED, off)
    return found


def measures(weights, value_norms, head):
    weighted = weights[head] * value_norms[head]
    rollout = identity = torch.eye(weights.shape[-1], dtype=weights.dtype)
    for layer in weights:
        rollout = (layer.mean(0) + identity) / 2 @ rollout
    return {"value_weighted": weighted / weighted.sum(-1, keepdim=True), "rollout": rollout}


def sampled(probabilities, temperature, k, p):
    scores = hf.TemperatureLogitsWarper(temperature)(None, probabilities.double().log()[None])
    scores = hf.TopKLogitsWarper(k)(None, scores) if k else scores
    scores = hf.TopPLogitsWarper(p)(None, scores) if p < 1 else scores
    return scores[0].softmax(-1)


def record_real(name, case):
    hooked = Hooked(case.model, torch.float64 if name == "pythia" else torch.float32)
    tokenizer = hf.AutoTokenizer.from_pretrained(case.model)
    ids = tokenizer(case.text).input_ids
    position = 0 if name == "sst2" else len(ids) - 1
    if tokenizer.mask_token_id in ids:
        position = ids.index(tokenizer.mask_token_id)
    found = record(hooked, ids, position, case.off, case.effects)
    found |= measures(hooked.watch(ids)["weights"], found["value_norms"], case.value_head)
    if name == "gpt2":
        intact = hooked.probabilities(ids, position)
        dialled = torch.stack([sampled(intact, *dials) for dials in SAMPLING])
        found["sampled"] = dialled[:, found["top_ids"]]
    return found


@torch.no_grad()
def record_outputs(scratch):
    cases = {}
    for name, (checkpoint, changes, position) in SMALL.items():
        hooked = Hooked(copy_tiny(checkpoint, scratch / name, changes))
        cases[name] = record(hooked, SMALL_IDS, position, SMALL_OFF, effects=True)
    cases |= {name: record_real(name, case) for name, case in REAL.items()}
    records = {name: as_record(found) for name, found in cases.items()}
    np.savez_compressed(REFERENCE / "outputs.npz", **records)


def as_record(found):
    """One structured array, since in an .npz each array's header outweighs a small one's data."""
    arrays = {name: np.asarray(values) for name, values in found.items()}
    fields = [(name, f"{array.dtype.kind}4", array.shape) for name, array in arrays.items()]
    return np.array(tuple(arrays.values()), fields)
