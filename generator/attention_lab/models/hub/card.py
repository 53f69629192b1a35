"""A model's card: its README.md."""

import re

from attention_lab.models.hub.files import ModelFiles


def read_licence(files: ModelFiles) -> str | None:
    """What the card's front matter says, if the card is on disk."""
    import yaml

    if not files.has("README.md"):
        return None
    card = files.path("README.md").read_text("utf-8-sig", errors="replace")
    front = re.match(r"\s*---\n(.*?)\n---", card, re.DOTALL)
    # Only these keys are parsed: some cards carry thousands of lines of benchmark results.
    lines = re.findall(r"^license(?:_name)?:.*(?:\n *- .*)*", front[1] if front else "", re.M)
    try:
        found = yaml.load("\n".join(lines), yaml.BaseLoader)
    except yaml.YAMLError:
        return None
    licence = isinstance(found, dict) and (found.get("license_name") or found.get("license"))
    return ", ".join(map(str, licence if isinstance(licence, list) else [licence or ""])) or None
