"""Respell what would make a theme of its own: typing mistakes, redactions and given names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from polytheme.cleaning.cuts import Cut
from polytheme.encoding.bert import Bert
from polytheme.language.given_names import GIVEN_NAMES
from polytheme.language.keywords import stem
from polytheme.privacy.mask import private_words

_WORD = re.compile(r"\b[A-Za-z]{6,20}\b")
# What stands in for a name or a number that was blacked out.
_REDACTION = re.compile(r"\b[Xx]{3,}(?:[ /]?[Xx]{2,})*+\b|\bXX/XX/\w+|\[(?i:redacted|removed)\]")
# A run of capitalised words, so that "Sarah Palin" and "St John" are not taken for given names.
_CAPITALISED = re.compile(r"\b(?!(?:Thanks?|Dr|Nurse) )[A-Z][a-z]++(?: [A-Z][a-z]++)*+")
_ENDING = re.compile("(?:s|y|e[dr]|ly|ing|ish)$")
_COMMONEST = 10
_MOST_WORDS, _FEWEST_TEXTS, _LEAST_SHARE = 200, 3, 0.004


def find_common_words(texts: Sequence[str], reader: Bert) -> tuple[str, ...]:
    """Return the dictionary words that many texts use, commonest first."""
    uses = Counter(word for text in texts for word in sorted({*_WORD.findall(text.lower())}))
    fewest, knows = max(_FEWEST_TEXTS, _LEAST_SHARE * len(texts)), reader.tokenizer.knows
    private = private_words(texts)
    common = (word for word, n in uses.most_common() if n >= fewest and word not in private)
    return tuple(word for word in common if knows(word) and stem(word))[:_MOST_WORDS]


def find_typos(text: str, common: tuple[str, ...], reader: Bert) -> Iterator[Cut]:
    """Yield a cut that respells each near miss of a common word, "XXXX" or lone "Sarah"."""
    known = _corrections(common, reader)
    for found in _WORD.finditer(text):
        if right := known[found[0]]:
            yield Cut(*found.span(), "", right)
    for found in _CAPITALISED.finditer(text):
        if found[0].lower() in GIVEN_NAMES:
            yield Cut(*found.span(), "", "she")
    if "xx" in text.lower() or "[" in text:
        yield from (Cut(*found.span(), "", "") for found in _REDACTION.finditer(text))


class _Corrections(dict[str, str]):
    """Each word's right spelling, or "" if it needs none. It is worked out when first asked for."""

    def __init__(self, common: tuple[str, ...], reader: Bert) -> None:
        self._knows = reader.tokenizer.knows
        self._index = {key: word for word in reversed(common) for key in _near(word, 1)}
        # A word that thousands write is misspelt in many ways, so more is forgiven there.
        far = (word for word in reversed(common[:_COMMONEST]) if len(word) >= 7)
        self._index = {key: word for word in far for key in _near(word, 2)} | self._index

    def __missing__(self, typed: str) -> str:
        word, knows, right = typed.lower(), self._knows, ""
        if not (knows(word) or knows(stem(word))):
            right = next((self._index[key] for key in _near(word, 1) if key in self._index), "")
        # A word that only has another ending, as "crispy" and "crisps" do, is another word.
        base = _ENDING.sub("", word)
        right *= right[:1] == word[0] and (base == word or not right.startswith(base))
        if len(self) > 200_000:
            self.clear()
        self[typed] = right = right.capitalize() if typed.istitle() else right
        return right


_corrections = lru_cache(maxsize=4)(_Corrections)


def _near(word: str, slips: int) -> list[str]:
    """Return keys that two words share if a letter or two differ, or the inner ones are jumbled."""
    keys = [word]
    for _ in range(slips):
        keys += [key[:n] + key[n + 1 :] for key in keys for n in range(len(key))]
    return [*keys, f"{word[0]} {''.join(sorted(word[1:-1]))} {word[-1]}"]
