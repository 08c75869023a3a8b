"""What an index ranks a document by: its single-word concepts and one vector. No parse is needed.

Saved indexes depend on this.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, to_grid
from polytheme.concepts.counting import is_telling
from polytheme.encoding.bert import open_bert
from polytheme.encoding.encoder import open_encoder
from polytheme.language.keywords import plain_words
from polytheme.language.lemmas import lemma
from polytheme.language.sentences import clean, split_sentences
from polytheme.language.stop_words import STOP_WORDS

# A text of up to this many characters is encoded as it stands. Of a longer one, the encoder reads
# the commonest words. That matches as well as reading all of it, and long texts cost no more.
_SHORT, _GIST_WORDS = 300, 40
# The parts of an address, such as "com", would count among a document's commonest words.
_ADDRESS = re.compile(r"(?<![!-~])[!-~]*?(?:\w@|://)[!-~]*")

type WordCounts = Mapping[str, tuple[int, float]]  # each word's tf and ctf


class Profile(NamedTuple):
    """A document as it is stored, which is compact enough to hold a whole index in memory."""

    joined_words: str
    packed_counts: bytes
    packed_vector: bytes  # all zeros if the encoder cannot read the language

    @property
    def words(self) -> list[str]:
        """The distinct words, in the order of `counts`."""
        return self.joined_words.split(" ") if self.joined_words else []

    @property
    def counts(self) -> Floats:
        """Rows of (tf, ctf)."""
        return np.frombuffer(self.packed_counts, "<f4").reshape(-1, 2)


def read_profiles(texts: Sequence[str], english: bool) -> list[Profile]:
    """Return the profiles of a batch of texts."""
    texts = [*map(clean, texts)]
    counted = [*map(_count_words, texts)]
    gists = [
        text if len(text) <= _SHORT else gist(words)
        for text, words in zip(texts, counted, strict=True)
    ]
    return make_profiles(counted, gists if english else [""] * len(texts))


def gist(words: WordCounts) -> str:
    """Return a document's commonest words, in the order given."""
    lettered = [word for word in words if word.isalpha()]
    common = set(sorted(lettered, key=lambda word: -words[word][0])[:_GIST_WORDS])
    return " ".join(word for word in lettered if word in common)


def make_profiles(counted: Sequence[WordCounts], gists: Sequence[str]) -> list[Profile]:
    """Encode each document's gist, and pack it with its words. An empty gist gives no vector."""
    vectors = open_encoder(None).encode(gists)
    vectors[[not text for text in gists]] = 0
    return [
        Profile(" ".join(words), np.array([*words.values()], "<f4").tobytes(), to_grid(vector))
        for words, vector in zip(counted, vectors, strict=True)
    ]


def _count_words(text: str) -> WordCounts:
    """Without a parse, a sentence is one structure, so ctf is the mean count in a sentence."""
    tf, sentences = Counter[str](), Counter[str]()
    for start, end in split_sentences(text):
        words = [*filter(None, map(_concept, plain_words(_ADDRESS.sub("", text[start:end]))))]
        tf.update(words)
        sentences.update(set(words))
    return {word: (count, count / sentences[word]) for word, count in tf.items()}


@lru_cache(maxsize=2**17)
def _concept(word: str) -> str:
    """Return a word's lemma, or "" if it tells nothing. Users read these, so none is a stump."""
    if word in STOP_WORDS or not is_telling(word):
        return ""
    knows = _knows()
    base = lemma(word, "NOUN" if word.endswith("s") else "VERB", knows)
    return base if knows(base) or (word.endswith("s") and not knows(word)) else word


@cache
def _knows() -> Callable[[str], bool]:
    return open_bert().tokenizer.knows
