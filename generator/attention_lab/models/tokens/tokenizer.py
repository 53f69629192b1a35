"""Reading text as a model does, with the `tokenizers` library."""

from dataclasses import replace
from typing import TYPE_CHECKING

from attention_lab.faults import Fault
from attention_lab.models.hub.files import ModelFiles
from attention_lab.models.tokens.labels import Piece, label_tokens
from attention_lab.runs.axis import Axis

if TYPE_CHECKING:
    from tokenizers import Encoding

SPACE_MARKS = "Ġ▁"  # how byte-level and SentencePiece vocabularies write a space


class Tokenizer:
    def __init__(self, files: ModelFiles) -> None:
        from attention_lab.models.tokens.loading import load_tokenizer

        self.library, self.settings = load_tokenizer(files)
        added = self.library.get_added_tokens_decoder()
        self._special = {i: token.content for i, token in added.items() if token.special}
        unknown = getattr(self.library.model, "unk_token", None)
        self._unknown = {unknown, "<unk>", "[UNK]"} & {unknown, *self._special.values()}

    def encode(self, text: str, pair: str | None = None, *, framed: bool = True) -> "Encoding":
        """`framed` adds the special tokens that the model expects around a text or a pair."""
        _check_unicode(text, "text")
        _check_unicode(pair or "", "second text")
        encoding: Encoding = self.library.encode(text, pair or None, add_special_tokens=framed)
        return encoding

    def segments(self, encoding: "Encoding") -> list[int]:
        """The segment ids that transformers would give the model. Empty means all 0."""
        given = "token_type_ids" in (self.settings.get("model_input_names") or ())
        return encoding.type_ids if given and any(encoding.type_ids) else []

    def label(self, encoding: "Encoding", text: str, pair: str | None = None) -> Axis:
        """A pair is labelled as one text with a space in the middle, so no word spans both."""
        whole = f"{text} {pair}" if pair else text
        pieces, names, owners = [], encoding.tokens, encoding.sequence_ids
        rows = zip(encoding.ids, names, encoding.offsets, encoding.word_ids, strict=True)
        for index, (id_, name, (start, end), word) in enumerate(rows):
            shift = len(text) + 1 if owners[index] == 1 else 0
            piece = Piece(id_, start + shift, end + shift, word)
            entry = self.library.id_to_token(id_)
            typed = whole[piece.start : piece.end].strip()
            if entry in self._unknown and word is not None and typed != entry:
                piece = piece._replace(unknown=entry)
            elif word is None or id_ in self._special:
                piece = piece._replace(label=entry, special=True)
            elif not name.strip(SPACE_MARKS) and not self.library.decode([id_]).strip():
                last = index + 1 == len(names) or owners[index + 1] != owners[index]
                opens = len(name) == 1 and not last and names[index + 1][0] not in SPACE_MARKS
                piece = piece._replace(label="␣" * len(name), opens_word=opens)
            pieces.append(piece)
        return replace(label_tokens(whole, pieces), segments=self.segments(encoding))


def _check_unicode(text: str, what: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise Fault(f"character {error.start + 1} of the {what} is not valid Unicode") from None
