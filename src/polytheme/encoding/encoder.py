"""Turn the `encoder=` argument into something that the analysis can use."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Protocol

import numpy as np

from polytheme.arrays import Floats, from_grid, to_grid, unit
from polytheme.encoding import memory
from polytheme.encoding.bert import Bert, open_bert
from polytheme.encoding.published import MINILM, MULTILINGUAL, STUDENT_NAME, named
from polytheme.encoding.spelling import Spelled
from polytheme.errors import EncoderError


class Encodes(Protocol):
    """Anything with `encode`, such as a SentenceTransformer."""

    def encode(self, texts: list[str], /) -> Any:
        """Return one vector per text."""


type EncoderChoice = str | os.PathLike[str] | Encodes | None

_MULTILINGUAL = "multilingual"
_MOST_RECENT_WORDS = 50_000
_recent_words: dict[bytes, tuple[object, dict[str, bytes]]] = {}  # by an encoder's scope
# The mean vector of these unrelated texts estimates the part that an encoder gives to every text,
# which is then subtracted. Saved models depend on this list.
_UNRELATED = [
    "The glacier retreated two miles in a decade.",
    "my cat hates baths",
    "Can you tune a violin by ear?",
    "Interest rates rose again on Tuesday.",
    "too much salt in the soup",
    "The goalkeeper was sent off before half time.",
    "I cannot get the printer to connect.",
    "She inherited a farm from her uncle.",
    "Vaccines train the immune system.",
    "long queues at passport control",
    "The jury needed only an hour.",
    "Prime numbers never run out.",
    "What colour should we paint the hall?",
    "Roman roads were built in layers.",
    "a thrilling film with a weak ending",
    "Please wear gloves when welding.",
]


@dataclass(frozen=True)
class Encoder:
    """The source of the vectors that are clustered."""

    source: Encodes
    english: bool = True  # whether the parser can read the texts

    @property
    def has_heads(self) -> bool:
        """Whether it is MiniLM or its student, in which one pass gives the parse and vectors."""
        return isinstance(self.source, Bert) and self.source.about["sha256"] == MINILM.sha256

    @cached_property
    def reader(self) -> Bert:
        """The encoder that the parser reads. It is MiniLM when another one gives the vectors."""
        return self.source if isinstance(self.source, Bert) and self.has_heads else open_bert()

    @property
    def origin(self) -> dict[str, str]:
        """The name that opens this encoder again. Empty for a folder or an object."""
        if self.has_heads:
            return {"name": STUDENT_NAME if self.reader.is_student else MINILM.name}
        if isinstance(self.source, Spelled):
            return {"name": _MULTILINGUAL}
        about = self.source.about if isinstance(self.source, Bert) else {}
        return {key: about[key] for key in ("name", "revision") if key in about}

    @cached_property
    def signature(self) -> Floats:
        """The vector of a fixed sentence, which a saved model uses to recognise its encoder."""
        return unit(self._raw(_UNRELATED[:1])[0])

    @cached_property
    def scope(self) -> bytes:
        """A key that keeps this encoder's remembered vectors apart from those of other encoders."""
        return hashlib.blake2b(to_grid(self.signature) + bytes([self.english])).digest()[:16]

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return unit vectors in which unrelated texts have a cosine near 0."""
        return self._stacked(texts, self._remembered(texts, self.scope, self.encode_afresh))

    def recall_words(self, words: Sequence[str]) -> Floats:
        """Do what `encode_words` does, but encode no word that is remembered or was met lately."""
        # Each batch of a large corpus has mostly the same words. The table is replaced and never
        # changed, so that threads can share it. A new store must be told of every word again.
        store, recent = _recent_words.get(self.scope, (None, {}))
        recent = recent if store is memory.active() and len(recent) < _MOST_RECENT_WORDS else {}
        if new := [word for word in words if word not in recent]:
            recent = recent | self._remembered(new, b"word" + self.scope, self.encode_words)
            _recent_words[self.scope] = memory.active(), recent
        return self._stacked(words, recent)

    def _stacked(self, texts: Sequence[str], vectors: Mapping[str, bytes]) -> Floats:
        return from_grid(b"".join(vectors[text] for text in texts)).reshape(-1, len(self.signature))

    def _remembered(
        self, texts: Sequence[str], scope: bytes, encode: Callable[[Sequence[str]], Floats]
    ) -> dict[str, bytes]:
        kept = memory.recall(scope, texts)
        if new := [text for text in dict.fromkeys(texts) if text not in kept]:
            fresh = dict(zip(new, map(to_grid, encode(new)), strict=True))
            memory.keep(scope, fresh)
            kept |= fresh
        return kept

    def encode_afresh(self, texts: Sequence[str]) -> Floats:
        """Encode texts without looking them up or keeping them."""
        vectors = self._raw(texts)
        return vectors if self.has_heads else unit(vectors - self._common)

    def encode_words(self, words: Sequence[str]) -> Floats:
        """Return unit vectors of single words, after subtracting the mean of unrelated words."""
        if not words:
            return np.zeros((0, len(self.signature)), np.float32)
        return unit(self._raw(words) - self._common_word)

    @cached_property
    def _common_word(self) -> Floats:
        words = {word for text in _UNRELATED for word in re.findall("[a-z]{4,}", text.lower())}
        return np.asarray(self._raw(sorted(words)).mean(axis=0))

    @cached_property
    def _common(self) -> Floats:
        return np.asarray(self._raw(_UNRELATED).mean(axis=0))

    def _raw(self, texts: Sequence[str]) -> Floats:
        output = self.source.encode(list(texts))
        try:
            vectors = np.asarray(output, dtype=np.float32)
        except TypeError, ValueError:
            vectors = np.empty(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise EncoderError(
                f"The encoder did not return {len(texts)} vectors for {len(texts)} texts. Its "
                "encode method must return a texts x dimensions array of finite numbers."
            )
        return unit(vectors)


# One wrapper per model, so that its signature and means are computed once.
_wrap = cache(Encoder)


def open_encoder(
    choice: EncoderChoice, revision: str | None = None, english: bool = True
) -> Encoder:
    """Open the language's default, a name on huggingface.co, a folder, or a user's object."""
    if choice is None and english:
        return _wrap(open_bert(), True)
    if choice is None or (isinstance(choice, str) and choice == _MULTILINGUAL):
        return _wrap(Spelled(open_bert(MULTILINGUAL)), english)
    if isinstance(choice, str | os.PathLike):
        return _wrap(open_bert(named(os.fspath(choice), revision)), english)
    if not callable(getattr(choice, "encode", None)):
        raise EncoderError(
            f"encoder= got a {type(choice).__name__}. "
            "Pass a model's name, a folder, or an object with an encode method."
        )
    return Encoder(choice, english)
