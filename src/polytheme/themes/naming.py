"""Choose a distinct, natural name for each theme."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, unit
from polytheme.encoding.encoder import Encoder
from polytheme.language.phrases import Phrase

_SHORTLIST = 8
_PAIR_GAIN = 0.05
_KIN = 0.6


class Mention(NamedTuple):
    """A statement that shows a theme."""

    weight: float
    copies: int
    phrases: set[Phrase]
    lemmas: frozenset[str]


class _Candidate(NamedTuple):
    phrase: Phrase
    mentions: frozenset[int]  # those that hold all its lemmas


def choose_names(
    mentions: Sequence[Sequence[Mention]], centres: Floats, quotes: Sequence[str], encoder: Encoder
) -> list[str]:
    """Name themes in order, each by a phrase that many of its members use and that means it.

    A theme that has no phrase gets the first words of its quote.
    """
    shares = [_lemma_shares(own) for own in mentions]
    overall: dict[str, float] = defaultdict(float)
    for share in shares:
        for base, value in share.items():
            overall[base] += value
    lists = [_shortlist(own, share, overall) for own, share in zip(mentions, shares, strict=True)]
    texts = sorted({candidate.phrase.text for own in lists for candidate in own})
    vectors = dict(zip(texts, encoder.encode(texts), strict=True)) if texts else {}
    names: dict[str, str] = {}
    taken: set[frozenset[str]] = set()
    for theme, candidates in enumerate(lists):
        ranked = _rank(candidates, mentions[theme], vectors, centres, theme)
        free = (o for o in ranked if o[1] not in taken and o[0].casefold() not in names)
        name, lemmas = next(free, (" ".join(quotes[theme].split()[:4])[:24], frozenset[str]()))
        numbered = (f"{name} ({n})" if n > 1 else name for n in count(1))
        name = next(option for option in numbered if option.casefold() not in names)
        names[name.casefold()] = name
        taken.add(lemmas)
    return list(names.values())


def _lemma_shares(mentions: Sequence[Mention]) -> dict[str, float]:
    total = sum(mention.weight for mention in mentions)
    shares: dict[str, float] = defaultdict(float)
    for mention in mentions:
        for base in mention.lemmas:
            shares[base] += mention.weight / total
    return shares


def _shortlist(
    mentions: Sequence[Mention], shares: dict[str, float], overall: dict[str, float]
) -> list[_Candidate]:
    """Return the phrases that are common in this theme and made of its own words."""
    wordings: dict[frozenset[str], Counter[Phrase]] = defaultdict(Counter)
    holders = defaultdict(set)
    for number, mention in enumerate(mentions):
        for phrase in sorted(mention.phrases, key=lambda p: (len(p.text), p.text, p.kind)):
            wordings[phrase.lemmas][phrase] += min(mention.copies, 2)
        for base in mention.lemmas:
            holders[base].add(number)
    scored = []
    for lemmas, uses in wordings.items():
        inside = frozenset(set.intersection(*(holders[base] for base in lemmas)))
        ownership = max(shares[base] / overall[base] for base in lemmas)
        use = sum(mentions[number].weight for number in sorted(inside)) * uses.total()
        candidate = _Candidate(uses.most_common(1)[0][0], inside)
        scored.append((use * ownership * len(lemmas) ** 2, candidate))
    scored.sort(key=lambda item: (-item[0], item[1].phrase.text))
    # One person's wording names a theme only if no wording is shared.
    shared = [c for _, c in scored if wordings[c.phrase.lemmas].total() > 1]
    return (shared or [candidate for _, candidate in scored])[:_SHORTLIST]


def _rank(
    candidates: list[_Candidate],
    mentions: Sequence[Mention],
    vectors: dict[str, Floats],
    centres: Floats,
    theme: int,
) -> list[tuple[str, frozenset[str]]]:
    """Rank phrases, and pairs such as "honesty and integrity", by meaning and by coverage."""
    total = sum(mention.weight for mention in mentions)

    def weight(numbers: frozenset[int]) -> float:
        return sum(mentions[number].weight for number in sorted(numbers))

    def narrowing(candidate: _Candidate) -> float:
        """Measure how far "great food" would misname a theme in which much of the food is bad."""
        wider = [c.mentions for c in candidates if c.phrase.lemmas <= candidate.phrase.lemmas]
        return max(0, 1 - 2 * weight(candidate.mentions) / max(map(weight, wider)))

    def merit(*parts: _Candidate) -> float:
        cosines = centres @ unit(np.sum([vectors[part.phrase.text] for part in parts], axis=0))
        rival = np.delete(cosines, theme).max(initial=0)
        coverage = weight(frozenset[int]().union(*(part.mentions for part in parts))) / total
        narrow = max(map(narrowing, parts))
        return float(cosines[theme] - 0.4 * rival + 0.25 * coverage - 0.15 * narrow)

    singles = sorted(((merit(c), c) for c in candidates), key=lambda item: -item[0])
    options = [(score, c.phrase.text, c.phrase.lemmas) for score, c in singles]
    for rank, (_, first) in enumerate(singles[:3]):
        for _, second in singles[rank + 1 :]:
            a, b = first.phrase, second.phrase
            text = f"{a.text} and {b.text}"
            fresh = len(second.mentions - first.mentions) >= max(2, len(first.mentions) / 3)
            # A word such as "republican" is a noun as well as an adjective.
            kin = len(text.split()) == 3 and vectors[a.text] @ vectors[b.text] > _KIN
            reads_well = (kin or a.kind == b.kind) and text.isascii() and len(text.split()) <= 5
            if reads_well and fresh and not a.lemmas & b.lemmas:
                options.append((merit(first, second) - _PAIR_GAIN, text, a.lemmas | b.lemmas))
    return [option[1:] for option in sorted(options, key=lambda option: -option[0])]
