"""One lab from a block's text, by the steps of a build."""

from attention_lab.labs import bake, open_lab, read_spec
from attention_lab.labs.options import Options


def plan_lab(kind, body, store, context):
    spec = read_spec(kind, Options.parse(body), context, "lab")
    return bake([spec], store)[spec]


def make_lab(kind, body, store, context):
    return open_lab(plan_lab(kind, body, store, context))
