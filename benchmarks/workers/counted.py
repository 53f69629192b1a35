"""counted.py ARGUMENTS…: the `attention-lab` command, counting model loads and forward passes."""

import json
import sys
from typing import Any

from attention_lab.cli import main
from attention_lab.models.network.transformer import Transformer

counts = {"loads": 0, "passes": 0}


def count(method: str, name: str) -> None:
    original = getattr(Transformer, method)

    def counting(*arguments: Any, **options: Any) -> Any:
        counts[name] += 1
        return original(*arguments, **options)

    setattr(Transformer, method, counting)


count("__init__", "loads")
count("embed", "passes")  # every pass over a batch starts here
status = main(sys.argv[1:])
print(json.dumps(counts))
sys.exit(status)
