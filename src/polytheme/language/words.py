"""Split a sentence into words, as the treebank does."""

import re

from polytheme.language.sentences import Span

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
# Python's \w leaves out combining marks, which hold the vowels of Arabic and Indic scripts.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0e4e"
LETTER = rf"(?:[^\W_{CJK}]|[{_MARKS}])"

_WORD = re.compile(
    rf"""
      (?:https?://|www\.)\S*[\w/] | \w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+
    | \d+(?:[.,:/]\d+)+ | (?:[a-z]\.){{2,}}
    | [a-z]+(?=n['’]t\b) | (?:do|does|did|is|was|were|are|has|have|would|could|should)(?=nt\b)
    | n['’]t\b | (?<=[a-z])['’](?:s|m|d|re|ve|ll)\b
    | {LETTER}+ | ([.!?*/=_-])[.!?*/=_-]* | \S
    """,
    re.IGNORECASE | re.VERBOSE,
)


def split_words(sentence: str) -> list[Span]:
    """Return the offsets of words and punctuation. "don't" is "do" and "n't"."""
    return [match.span() for match in _WORD.finditer(sentence)]
