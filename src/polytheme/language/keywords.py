"""A text's content words, found without a parse. Saved models depend on this."""

import re
from functools import lru_cache

from polytheme.language.lemmas import lemma
from polytheme.language.stop_words import STOP_WORDS
from polytheme.language.words import CJK, LETTER

# Scripts without spaces are read two characters at a time.
_WORD = re.compile(rf"({LETTER}{{2,40}})|(?=([{CJK}]{{2}}))")
_LETTERS = re.compile(r"[^\W\d_]{2,30}")


def content_words(text: str) -> list[str]:
    """Return the distinct words that are not stop words, in lower case and as they are spelt."""
    return sorted({*_LETTERS.findall(text.lower())} - STOP_WORDS)


def plain_words(text: str) -> list[str]:
    """Return the words of two characters or more, in order and in lower case."""
    return [word or pair for word, pair in _WORD.findall(text.lower())]


def keywords(text: str) -> list[str]:
    """Return the words that are not stop words or numbers, in order and without their endings."""
    return [word for word in map(stem, plain_words(text)) if word]


@lru_cache(maxsize=2**17)
def stem(word: str) -> str:
    """Return a lower-case word's likely lemma, or "" if it is no keyword."""
    if word in STOP_WORDS or word.isdecimal():
        return ""
    return lemma(word, "NOUN" if word.endswith("s") else "VERB", lambda _: False)
