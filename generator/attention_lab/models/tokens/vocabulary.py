"""The text of tokens that come from a model, where there is no typed text to cut labels from."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from attention_lab.models.tokens.labels import SIGNS, visible

# A byte-level vocabulary writes each byte as a character that prints: itself, or one from U+0100.
PRINTING = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
HIDDEN = [byte for byte in range(0x100) if byte not in PRINTING]
LETTERS = {byte: chr(byte) for byte in PRINTING} | {b: chr(0x100 + i) for i, b in enumerate(HIDDEN)}
BYTES = {letter: bytes([byte]) for byte, letter in LETTERS.items()}

BYTE_TOKEN = re.compile(r"<0x([0-9A-F]{2})>")  # how SentencePiece writes a byte, and so do we
STRAY_BYTE = re.compile("[\udc80-\udcff]")  # as Python's "surrogateescape" decodes one
SURROGATE = re.compile("[\ud800-\udfff]")  # not valid Unicode
UNSIGNED = str.maketrans({"␣": " "} | {sign: hidden for hidden, sign in SIGNS.items()})


class Vocabulary:
    """It is WordPiece ("##ing"), byte-level ("ĠMary"), or else read as SentencePiece ("▁Mary")."""

    def __init__(self, library: Any) -> None:
        self._library = library
        self._added = {i: token.content for i, token in library.get_added_tokens_decoder().items()}
        self._wordpiece = type(library.model).__name__ == "WordPiece"
        self._byte_level = "ByteLevel" in f"{library.pre_tokenizer} {library.decoder}"

    def entry(self, id_: int) -> str:
        """A token as the vocabulary writes it. A model may have spare rows, which have no token."""
        return self._library.id_to_token(id_) or f"<unused {id_}>"

    def label(self, id_: int) -> str:
        """A token's text with any leading space, and with signs for what would not show."""
        if self._wordpiece or self._library.id_to_token(id_) is None:
            return self.entry(id_)
        text = self._bytes(id_).decode(errors="surrogateescape")
        space = " " if text.startswith(" ") and text.strip(" ") else ""
        shown = visible(text.removeprefix(space))
        return space + STRAY_BYTE.sub(lambda stray: f"<0x{ord(stray[0]) & 0xFF:02X}>", shown)

    def ids(self, text: str) -> list[int]:
        """The tokens that are this text, after a space or not. A label's signs are understood."""
        normalizer = self._library.normalizer
        if SURROGATE.search(text):
            return []
        if text in self._added.values() and text.strip():
            return [self._library.token_to_id(text)]
        if self._wordpiece:
            word = normalizer.normalize_str(text) if normalizer else text
            id_ = self._library.token_to_id(word.strip())
            return [] if id_ is None else [id_]
        if normalizer and "a" in normalizer.normalize_str("A"):
            text = text.lower()
        as_written = self._with_or_without_space(text.encode())
        return as_written or self._with_or_without_space(_unsigned(text))

    def spell(self, ids: Sequence[int]) -> tuple[str, list[tuple[int, int]]]:
        """The text of some tokens, and the characters that each stands for, in whole or in part."""
        pieces = [self._bytes(id_) for id_ in ids]
        text = b"".join(pieces).decode(errors="surrogateescape")
        owners = [i for i, c in enumerate(text) for _ in c.encode(errors="surrogateescape")]
        edges = accumulate(map(len, pieces), initial=0)
        spans = [(owners[start], owners[end - 1] + 1) for start, end in pairwise(edges)]
        return STRAY_BYTE.sub("\ufffd", text), spans

    def _bytes(self, id_: int) -> bytes:
        entry = self.entry(id_)
        if self._wordpiece:
            rest = entry.removeprefix(self._library.model.continuing_subword_prefix)
            return (rest if rest not in ("", entry) else f" {entry}").encode()
        if self._byte_level and id_ in self._added:
            return entry.encode()
        if self._byte_level:
            return b"".join(BYTES.get(letter, letter.encode()) for letter in entry)
        byte = BYTE_TOKEN.fullmatch(entry)
        return bytes.fromhex(byte[1]) if byte else entry.replace("▁", " ").encode()

    def _with_or_without_space(self, raw: bytes) -> list[int]:
        spellings = [b" " + raw, raw] if raw[:1].strip() else [raw]
        return [id_ for each in spellings for id_ in self._spelt(each)]

    def _spelt(self, raw: bytes) -> list[int]:
        """The tokens of exactly these bytes."""
        text = raw.decode(errors="replace")
        entries = [text, text.replace(" ", "▁"), "".join(LETTERS[byte] for byte in raw)]
        if len(raw) == 1:
            entries.append(f"<0x{raw[0]:02X}>")
        ids = dict.fromkeys(map(self._library.token_to_id, entries))
        return [id_ for id_ in ids if id_ is not None and self._bytes(id_) == raw]


def _unsigned(label: str) -> bytes:
    """What a label with signs stands for."""
    parts = BYTE_TOKEN.split(label.translate(UNSIGNED))  # text and bytes by turns
    return b"".join(bytes.fromhex(part) if i % 2 else part.encode() for i, part in enumerate(parts))
