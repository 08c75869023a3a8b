"""Cut texts into an encoder's tokens, and find where each token starts."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import tokenizers

from polytheme.arrays import Ints

# How WordPiece treats a character: it parts words, joins a word, or is a word by itself.
_SPACE, _LETTER, _MARK = range(3)
_UNKNOWN, _CONTINUES = "[UNK]", "##"


class Tokenizer:
    """A published tokenizer, without padding or truncation."""

    def __init__(self, path: Path) -> None:
        editable = tokenizers.Tokenizer.from_file(path)
        editable.padding = editable.truncation = None
        self._compiled = editable.compile()
        self._characters: dict[int, tuple[int, int]] = {}

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        """Return each text's token ids, with the special token at either end."""
        # "[SEP]" in a user's text is ordinary text, not a special token.
        encodings = self._compiled.encode_batch(list(texts), encode_special_tokens=True)
        return [encoding.ids for encoding in encodings]

    def knows(self, word: str) -> bool:
        """Whether the word is one whole token."""
        return self._compiled.token_to_id(word) is not None

    def starts(self, texts: Sequence[str], ids: Sequence[Sequence[int]]) -> list[list[int]]:
        """Return where each text's tokens start in it, leaving out the two special ones.

        The library gives no offsets, so they are worked out here, for WordPiece alone. The nth
        token that opens a word starts at the nth word, and the pieces after it follow by length.
        """
        points = np.frombuffer(" ".join(["", *texts]).encode("utf-32-le"), np.uint32)
        distinct, places = np.unique(points, return_inverse=True)
        roles, widths = np.array([*map(self._character, distinct.tolist())], int).reshape(-1, 2).T
        origins = np.repeat(np.arange(len(points)), widths[places])  # of each normalised character
        role = roles[places[origins]]
        words = np.flatnonzero((role == _MARK) | ((role == _LETTER) & (np.roll(role, 1) != role)))

        tokens = np.fromiter(chain.from_iterable(row[1:-1] for row in ids), np.int64)
        lengths, opens = self._pieces[tokens].T
        word, before = opens.cumsum() - 1, lengths.cumsum() - lengths
        starts = origins[words[word] + before - before[opens > 0][word]]
        counts = [len(row) - 2 for row in ids]
        text_starts = np.cumsum([1, *(len(text) + 1 for text in texts)])[:-1]
        flat = (starts - np.repeat(text_starts, counts)).tolist()
        return [flat[a:b] for a, b in pairwise(np.cumsum([0, *counts]).tolist())]

    @cached_property
    def _pieces(self) -> Ints:
        """For each token id, its length in characters and whether it opens a word."""
        pieces = self._compiled.decode_tokens(range(self._compiled.get_vocab_size()))
        continues = np.strings.startswith(spelt := np.array(pieces), _CONTINUES)
        return np.column_stack([np.strings.str_len(spelt) - 2 * continues, ~continues])

    def _character(self, point: int) -> tuple[int, int]:
        """Return a character's role and its length once normalised, by trying it inside a word."""
        if point not in self._characters:
            pieces = self._compiled.tokenize(f"a{chr(point)}a", add_special_tokens=False)
            words = sum(not piece.startswith(_CONTINUES) for piece in pieces)
            length = sum(len(piece.removeprefix(_CONTINUES)) for piece in pieces) - 2
            role = {1: _LETTER, 2: _SPACE}.get(words, _MARK)
            self._characters[point] = role, length if words == 1 and pieces != [_UNKNOWN] else 1
        return self._characters[point]
