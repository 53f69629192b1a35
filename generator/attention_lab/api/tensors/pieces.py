"""Readable tokens from bare vocabulary strings, such as `convert_ids_to_tokens` returns."""

import re
from dataclasses import replace
from itertools import accumulate

from attention_lab.models.tokens.labels import Piece, label_tokens
from attention_lab.runs.axis import Axis, label_ids

SPECIAL = re.compile(r"\[(CLS|SEP|PAD)\]|</?s>|<(pad|bos|eos|cls|sep)>|<\|[^|\s]+\|>")

# Byte-level vocabularies write printable bytes as themselves and the others from U+0100 up.
PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
BYTE_OF = {chr(byte): byte for byte in PRINTABLE} | {
    chr(0x100 + i): byte for i, byte in enumerate(sorted(set(range(256)) - set(PRINTABLE)))
}


def _is_byte_level(pieces: list[str]) -> bool:
    joined = "".join(pieces)
    if not set(joined) <= BYTE_OF.keys():
        return False
    text = bytes(map(BYTE_OF.__getitem__, joined)).decode(errors="replace")
    return "Ġ" in joined or (text != joined and not re.search("[\0-\x08\x0b-\x1f\x7f\ufffd]", text))


def _as_bytes(pieces: list[str]) -> list[bytes]:
    """The UTF-8 that each piece stands for, with the space before it."""
    if _is_byte_level(pieces):
        return [bytes(map(BYTE_OF.__getitem__, piece)) for piece in pieces]
    spaced = any(piece.startswith(("▁", " ")) for piece in pieces)

    def one(piece: str) -> bytes:
        if re.fullmatch("<0x[0-9A-F]{2}>", piece):
            return bytes.fromhex(piece[3:5])
        if spaced:
            piece = piece.replace("▁", " ")
        else:
            piece = piece[2:] if re.fullmatch("##.+", piece) else f" {piece}"
        return piece.encode(errors="backslashreplace")

    return [one(piece) for piece in pieces]


def read_pieces(pieces: list[str]) -> Axis:
    ordinary = _as_bytes([piece for piece in pieces if not SPECIAL.fullmatch(piece)])
    data = b"".join(ordinary)
    text = data.decode(errors="surrogateescape")
    character = [i for i, c in enumerate(text) for _ in c.encode(errors="surrogateescape")]
    character.append(len(text))
    text = re.sub("[\udc80-\udcff]", "◌", text)  # a byte of a character that was cut off
    spans = zip(accumulate(map(len, ordinary)), ordinary, strict=True)

    cut, end = [], 0
    for token, piece in zip(label_ids(pieces), pieces, strict=True):
        if SPECIAL.fullmatch(piece):
            cut.append(Piece(token, end, end, None, label=str(piece), special=True))
            continue
        stop, own = next(spans)
        start = character[stop - len(own)]
        end = character[stop - 1] + 1 if own else start
        cut.append(Piece(token, start, end, len(cut), opens_word=piece == "▁"))
    axis = label_tokens(text, cut)
    return replace(axis, spaces=[False, *axis.spaces[1:]])
