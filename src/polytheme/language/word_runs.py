"""Phrases that could name a statement in any language, found without a parse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from polytheme.language.tree import Tree
from polytheme.language.words import LETTER

_CJK_RUN = re.compile("[\u30a1-\u30fc]{2,}|[\u3400-\u9fff]{2,}")
_WORD = re.compile(rf"(?!\d){LETTER}{{1,30}}")
# Nearly all articles and prepositions are shorter than this, in bytes.
_SHORTEST = 4
_MOST_WORDS = 3


class Phrase(NamedTuple):
    """A candidate name."""

    text: str
    lemmas: frozenset[str]  # its content words
    kind: str  # "object", "property" or "behaviour"


def find_word_runs(tree: Tree, first: int, last: int) -> Iterator[Phrase]:
    """Yield runs of up to three words that start and end with a long one.

    Chinese and Japanese have no spaces, so a run of katakana (a loanword) is taken whole, and
    ideographs are taken in overlapping pairs.
    """
    forms = tree.forms[first:last]
    for run in _CJK_RUN.findall("".join(forms)):
        words = [run] if run < "\u3400" else [run[n : n + 2] for n in range(len(run) - 1)]
        yield from (Phrase(word, frozenset([word]), "object") for word in words)
    for start in range(len(forms)):
        for end in range(start + 1, min(start + _MOST_WORDS, len(forms)) + 1):
            if not _WORD.fullmatch(forms[end - 1]):
                break
            words = forms[start:end]
            long = [word.lower() for word in words if len(word.encode()) >= _SHORTEST]
            if long and (long[0], long[-1]) == (words[0].lower(), words[-1].lower()):
                text = " ".join(words)
                # Each phrase gets a kind of its own, because phrases of one kind may be joined with
                # the English word "and".
                yield Phrase(text.lower() if tree.shouted else text, frozenset(long), text.lower())
