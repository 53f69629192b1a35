"""A tokenizer's settings, gathered from up to four files as transformers 5 gathers them."""

from typing import Any

from tokenizers import AddedToken

from attention_lab.faults import Fault
from attention_lab.models.hub.files import ModelFiles

SETTINGS, WHOLE = "tokenizer_config.json", "tokenizer.json"
OLD_SPECIAL, OLD_ADDED = "special_tokens_map.json", "added_tokens.json"
ROLES = ("bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token")
FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def read_settings(files: ModelFiles) -> dict[str, Any]:
    """tokenizer_config.json, completed from older files unless it lists the added tokens itself."""
    settings = files.json(SETTINGS) if files.fetch(SETTINGS) else {}
    if not settings.get("extra_special_tokens") and "additional_special_tokens" in settings:
        settings["extra_special_tokens"] = settings.pop("additional_special_tokens")
    if files.fetch(WHOLE):  # its own template says what to add
        settings.pop("add_bos_token", None)
        settings.pop("add_eos_token", None)
    if "added_tokens_decoder" not in settings:
        _fetch_old_files(files)
        old = files.json(OLD_SPECIAL) if files.has(OLD_SPECIAL) else {}
        if isinstance(more := old.get("extra_special_tokens"), list):
            old["extra_special_tokens"] = [*(settings.get("extra_special_tokens") or []), *more]
        settings |= old
    return settings


def _fetch_old_files(files: ModelFiles) -> None:
    """`save_pretrained` repeats their tokens in tokenizer.json, which serves if the Hub cannot."""
    try:
        files.fetch(OLD_SPECIAL)
        files.fetch(OLD_ADDED)
    except Fault:
        if not files.has(WHOLE):
            raise


def named_tokens(settings: dict[str, Any]) -> dict[str, AddedToken]:
    """The special tokens that have a role, such as "bos_token", in the order they are added."""
    extra = settings.get("extra_special_tokens")
    named = {role: settings.get(role) for role in ROLES}
    named |= {key: value for key, value in settings.items() if key.endswith("_token")}
    named |= extra if isinstance(extra, dict) else {}
    return {
        role: _token(token, special=True)
        for role, token in named.items()
        if token and isinstance(token, str | dict)
    }


def added_tokens(
    files: ModelFiles, settings: dict[str, Any], in_whole: dict[int, AddedToken]
) -> list[AddedToken]:
    """The tokens that are never split, in the order that gives the new ones their ids."""
    named = list(named_tokens(settings).values())
    extra = settings.get("extra_special_tokens", settings.get("additional_special_tokens"))
    unnamed = [_token(token, special=True) for token in extra] if isinstance(extra, list) else []

    if "added_tokens_decoder" in settings:
        by_id = {int(i): _token(token) for i, token in settings["added_tokens_decoder"].items()}
    else:
        special = {token.content for token in named + unnamed}
        old = files.json(OLD_ADDED) if files.has(OLD_ADDED) else {}
        by_id = {i: _token(text, special=text in special) for text, i in old.items()} | in_whole

    tokens = {by_id[i].content: by_id[i] for i in sorted(by_id)}
    for token in named:
        tokens.setdefault(token.content, token).special = True
    for token in unnamed:
        tokens.setdefault(token.content, token)
    return list(tokens.values())


def _token(written: str | dict[str, Any], **flags: bool) -> AddedToken:
    """A token is written as its text, or as a table of its text and flags."""
    if isinstance(written, str):
        return AddedToken(written, **flags)
    own = {flag: written[flag] for flag in FLAGS if flag in written}
    return AddedToken(written["content"], **own | flags)
