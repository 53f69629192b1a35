"""Labs, in three steps: `read_spec` a block, `bake` what the specs need, `open_lab` each plan."""

from attention_lab.labs.context import Context
from attention_lab.labs.lab import Lab
from attention_lab.labs.plans import Plan, bake, open_lab
from attention_lab.labs.spec import KINDS, Spec, read_spec
from attention_lab.labs.table import Table

__all__ = ["KINDS", "Context", "Lab", "Plan", "Spec", "Table", "bake", "open_lab", "read_spec"]
