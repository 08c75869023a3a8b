"""Rank the phrases that a theme's members use, as names for it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats
from polytheme.language.word_runs import Phrase
from polytheme.segments.excerpts import Excerpts


class Mention(NamedTuple):
    """A statement that shows a theme."""

    weight: float
    copies: int
    phrases: set[Phrase]
    lemmas: frozenset[str]


class Wording(NamedTuple):
    """What a theme is named from."""

    mentions: Sequence[Mention]
    centre: Floats


class _Candidate(NamedTuple):
    text: str
    lemmas: frozenset[str]
    kinds: frozenset[str]
    mentions: frozenset[int]  # those that hold all its lemmas


_PREFERENCE = {"behaviour": 0.08, "property": 0.4}  # what such a phrase must beat a noun by
_SYNONYMS = 0.7  # two words with this cosine add nothing to each other


def rank_own_names(
    themes: Sequence[Wording], wanted: Sequence[int], excerpts: Excerpts
) -> list[Iterator[str]]:
    """For some of the themes, yield the neutral phrases that many members use, best first."""
    mentions, centres = [t.mentions for t in themes], np.array([t.centre for t in themes])
    tries, coverage = excerpts.candidates, excerpts.coverage_weight
    shares = [*map(_lemma_shares, mentions)]
    overall: dict[str, float] = defaultdict(float)
    for share in shares:
        for base, value in share.items():
            overall[base] += value
    lists = {n: _shortlist(mentions[n], shares[n], overall) for n in wanted}
    vectors = excerpts.encode({c.text for tiers in lists.values() for c in tiers[0][:tries]})

    def options(theme: int) -> Iterator[str]:
        for number, tier in enumerate(lists[theme]):
            if number:
                vectors.update(excerpts.encode({c.text for c in tier[:tries]} - vectors.keys()))
            neutral = [candidate for candidate in tier[:tries] if candidate.text in vectors]
            yield from _rank(neutral, mentions[theme], vectors, centres, theme, coverage)

    return [*map(options, wanted)]


def sentence_case(name: str) -> str:
    """Start a name with a capital, unless its first word has one elsewhere, as "iPhone" does."""
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def _lemma_shares(mentions: Sequence[Mention]) -> dict[str, float]:
    total = sum(mention.weight for mention in mentions)
    shares: dict[str, float] = defaultdict(float)
    for mention in mentions:
        for base in mention.lemmas:
            shares[base] += mention.weight / total
    return shares


def _shortlist(
    mentions: Sequence[Mention], shares: dict[str, float], overall: dict[str, float]
) -> tuple[list[_Candidate], list[_Candidate]]:
    """Return the shared phrases and the others, with the common and distinctive ones first."""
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
        distinctiveness = max(shares[base] / overall[base] for base in lemmas)
        use = sum(mentions[number].weight for number in sorted(inside)) * uses.total()
        candidate = _Candidate(_wording(uses), lemmas, frozenset(p.kind for p in uses), inside)
        scored.append((use * distinctiveness * len(lemmas) ** 2, candidate))
    scored.sort(key=lambda item: (-item[0], item[1].text))
    # One person's wording names a theme only if no shared wording is free.
    shared = [c for _, c in scored if wordings[c.lemmas].total() > 1]
    return shared, [c for _, c in scored if wordings[c.lemmas].total() <= 1]


def _wording(uses: Counter[Phrase]) -> str:
    """Return the commonest wording, as "McCain" and not "Mccain" if anyone wrote that."""
    text = uses.most_common(1)[0][0].text
    # A heading is plural if people count the thing at all: "Dogs", but "Parking".
    plurals = sum(count for phrase, count in uses.items() if phrase.text == f"{text}s")
    text += "s" * (plurals >= max(2, uses.total() / 8))
    spellings = (phrase.text for phrase in uses if phrase.text.lower() == text.lower())
    return next(
        (spelling for spelling in spellings if re.search(r"\b(?:Ma?c|i)[A-Z][a-z]", spelling)), text
    )


def _rank(
    candidates: list[_Candidate],
    mentions: Sequence[Mention],
    vectors: dict[str, Floats],
    centres: Floats,
    theme: int,
    coverage: float,
) -> list[str]:
    """Rank phrases, and pairs such as "honesty and integrity", by meaning and by coverage."""
    total = sum(mention.weight for mention in mentions)

    def share(numbers: frozenset[int]) -> float:
        return sum(mentions[number].weight for number in sorted(numbers)) / total

    def aptness(candidate: _Candidate) -> float:
        cosines = centres @ vectors[candidate.text]
        rival = np.delete(cosines, theme).max(initial=0)
        # "Thai food" misnames a theme in which most of the food is something else.
        wider = max(share(c.mentions) for c in candidates if c.lemmas <= candidate.lemmas)
        narrowing = max(0, 1 - 2 * share(candidate.mentions) / wider)
        handicap = min(_PREFERENCE.get(kind, 0) for kind in candidate.kinds)
        return float(cosines[theme] - 0.4 * rival - 0.1 * narrowing - handicap)

    apt = sorted(((aptness(c), c) for c in candidates), key=lambda item: -item[0])
    options = [(score + coverage * share(c.mentions), c.text) for score, c in apt]
    for (a_score, a), (b_score, b) in combinations(apt, 2):
        if _pair_reads_well(a, b) and vectors[a.text] @ vectors[b.text] < _SYNONYMS:
            score = (a_score + b_score) / 2 + coverage * share(a.mentions | b.mentions)
            options.append((score, f"{a.text} and {b.text}"))
    return [option[1] for option in sorted(options, key=lambda option: -option[0])]


def _pair_reads_well(a: _Candidate, b: _Candidate) -> bool:
    words = f"{a.text} {b.text}".lower().split()
    stems = {word[:3] for word in words}
    adds = min(len(a.mentions - b.mentions), len(b.mentions - a.mentions))
    balanced = adds >= max(2, len(a.mentions | b.mentions) / 5)
    short = len(stems) == len(words) <= 4 and "".join(words).isascii()
    return balanced and short and bool(a.kinds & b.kinds - {"property"})
