"""Reading text as a model does, with the `tokenizers` library."""

from typing import TYPE_CHECKING, Any

from attention_lab.faults import Fault
from attention_lab.models.labels import Piece, label_tokens
from attention_lab.models.sources import Source
from attention_lab.models.vocabularies import load_tokenizer
from attention_lab.runs.axis import Axis

if TYPE_CHECKING:
    from tokenizers import Encoding

SPACE_MARKS = "Ġ▁"  # how byte-level and SentencePiece vocabularies write a space


class Tokenizer:
    def __init__(self, source: Source, family: str) -> None:
        self.library: Any = load_tokenizer(source, family)
        self.library.no_truncation()
        self.library.no_padding()
        added = self.library.get_added_tokens_decoder()
        self._special = {i: token.content for i, token in added.items() if token.special}
        unknown = getattr(self.library.model, "unk_token", None)
        self._unknown = {unknown, "<unk>", "[UNK]"} & {unknown, *self._special.values()}

    def encode(self, text: str) -> "Encoding":
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise Fault(f"character {error.start + 1} of the text is not valid Unicode") from None
        encoding: Encoding = self.library.encode(text)
        return encoding

    def label(self, text: str, encoding: "Encoding") -> Axis:
        pieces, names = [], encoding.tokens
        rows = zip(encoding.ids, names, encoding.offsets, encoding.word_ids, strict=True)
        for index, (id_, name, (start, end), word) in enumerate(rows):
            piece = Piece(id_, start, end, word)
            entry = self.library.id_to_token(id_)
            if entry in self._unknown and word is not None and text[start:end].strip() != entry:
                piece = piece._replace(unknown=entry)
            elif word is None or id_ in self._special:
                piece = piece._replace(label=entry, special=True)
            elif not name.strip(SPACE_MARKS) and not self.library.decode([id_]).strip():
                following = names[index + 1] if index + 1 < len(names) else " "
                opens = len(name) == 1 and following[0] not in SPACE_MARKS
                piece = piece._replace(label="␣" * len(name), opens_word=opens)
            pieces.append(piece)
        return label_tokens(text, pieces)
