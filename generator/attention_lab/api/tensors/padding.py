"""Which places of a batch hold real tokens, and which tokens those are."""

from typing import Any

import numpy as np

from attention_lab.api.arguments import plain
from attention_lab.api.tensors.pieces import SPECIAL
from attention_lab.faults import Fault
from attention_lab.maths.attention import Mask


def token_lists(given: Any, name: str) -> list[list[str]]:
    """A list for each text, whether the caller gave those or one list."""
    lists = plain(given)
    if not (isinstance(lists, list) and lists and isinstance(lists[0], list)):
        lists = [lists]
    for tokens in lists:
        if not (isinstance(tokens, list) and tokens and all(isinstance(t, str) for t in tokens)):
            raise Fault(
                f"{name} must be a list of strings, or one such for each text, as from "
                'tokenizer.convert_ids_to_tokens(inputs["input_ids"][0]).'
            )
    return list(lists)


def real_places(mask: Any, name: str, shape: tuple[int, int], prompt: int | None) -> Mask:
    """[texts, places]. The mask of a generation may cover just its `prompt`, or one token more."""
    real = np.ones(shape, bool)
    if mask is None:
        return real
    try:
        given = np.atleast_2d(np.array(plain(mask), float))
    except (TypeError, ValueError):
        given = np.empty(0)
    texts, places = shape
    if prompt is not None and given.size and texts % len(given) == 0:
        given = given.repeat(texts // len(given), axis=0)  # as num_return_sequences repeats prompts
    lengths = [places] if prompt is None else [prompt, places, places + 1]
    if (
        given.shape not in [(texts, length) for length in lengths]
        or not np.isin(given, (0, 1)).all()
    ):
        raise Fault(f"{name} must be [{texts}, {lengths[0]}]: 1 for a token, and 0 for padding.")
    real[:, : given.shape[1]] = given[:, :places]
    if not real.any(axis=1).all():
        raise Fault(f"{name} leaves no token of one of the texts.")
    return real


def written_places(tokens: list[str]) -> int:
    """How many of a batch's generated tokens come before the padding after an early end."""
    count = len(tokens)
    while (
        count > 1
        and tokens[count - 1] == tokens[-1]
        and all(map(SPECIAL.fullmatch, tokens[count - 2 : count]))
    ):
        count -= 1
    return count


def real_tokens(tokens: list[str], real: Mask, last_unread: bool) -> list[str] | None:
    """The tokens at the real places, or None if their count fits neither those nor all places.

    A generation ends on a token that the model wrote and never read, which has no row. Its padded
    tokens must include that one, since a count of one fewer could mean either is missing.
    """
    if last_unread and len(tokens) == len(real) + 1:
        tokens = tokens[:-1]
    elif last_unread and not real.all():
        return None
    if len(tokens) == len(real):
        return [token for token, kept in zip(tokens, real, strict=True) if kept]
    return tokens if len(tokens) == real.sum() else None
