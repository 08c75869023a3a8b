"""The subjects that coders commonly use, with their names and nets, and which one a theme is."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.language.analysis import Analysis
from polytheme.language.parser import TAGS
from polytheme.subjects.subject_space import open_weights

_TRIED = 8
_USED = 0.1  # a word of a name is borne out if this share of a theme's statements has it
# A coder adds these to a subject, so the answers need not use them.
_ADDED = frozenset("of quality attitude clarity ease use level value time times life".split())  # noqa: SIM905
_NOUNS = {TAGS.index("NOUN"), TAGS.index("PROPN")}
# Four letters must remain, or "care" would be "car". A plural can leave three.
_ENDING = re.compile(
    r"(?<=....)(?:l?iness|fulness|ness|ful|able|ment|ism|ing|ed|ly|ie|(?<=en)cy|(?<=en)t|e|y)s?$"
    r"|(?<=..[^s])s$"
)


class Subject(NamedTuple):
    """An entry of the catalogue."""

    net: str
    name: str
    roots: frozenset[str]  # of the words that people use for it
    other_names: tuple[str, ...]  # which it has in particular fields


class Usage(NamedTuple):
    """The words of some of a theme's statements."""

    roots: list[set[str]]  # for each statement
    weights: Floats  # which sum to 1
    nouns: dict[str, float]  # the share of statements that have each noun's root

    def share(self, roots: Set[str]) -> float:
        """Return the share of the statements that have any of some roots."""
        return float(self.weights[[not roots.isdisjoint(said) for said in self.roots]].sum())


class Fit(NamedTuple):
    """How well a subject fits a theme."""

    score: float
    subject: Subject


@lru_cache(maxsize=2**16)
def root(word: str) -> str:
    """Return what "clean", "cleaned" and "cleanliness" have in common."""
    return _ENDING.sub("", word.lower().replace("our", "or"), count=1)


def usage_of(analysis: Analysis, statements: Ints, weights: Floats) -> Usage:
    """Read the words of some statements."""
    usage = Usage([], weights / weights.sum(), defaultdict(float))
    for row, weight in zip(statements.tolist(), usage.weights.tolist(), strict=True):
        sentence, words = analysis.sentences[analysis.sentence[row]], slice(*analysis.words[row])
        roots = [root(sentence.text[start:end]) for start, end in sentence.spans[words].tolist()]
        tags = sentence.tree[words, 0].tolist()
        usage.roots.append({*roots})
        for noun in sorted({r for r, tag in zip(roots, tags, strict=True) if tag in _NOUNS}):
            usage.nouns[noun] += weight
    return usage


def names_a_subject(words: str) -> bool:
    """Whether all the words are in the name of some subject, as those of "food quality" are."""
    named = {root(word) for subject in _subjects() for word in subject.name.split()}
    return {*map(root, words.split())} <= named - {"a"}  # "A:" stands for "Answer"


def rank_subjects(centres: Floats, usages: Sequence[Usage]) -> list[list[Fit]]:
    """Rank the nearest subjects for each of a corpus's themes, given centres in the subject space.

    The nearest one is often a like subject of another field. So a score is the cosine, plus a part
    for the statements that use the subject's words and one for those that use its very name, less a
    part for a telling noun that it lacks.
    """
    arrays, subjects = open_weights().arrays, _subjects()
    cosines = np.full((len(subjects), len(centres)), -1, np.float32)
    np.maximum.at(cosines, arrays["owners"].astype(np.int64), arrays["exemplars"] @ centres.T)
    usual: dict[str, float] = defaultdict(float)
    for usage in usages:
        for noun, share in usage.nouns.items():
            usual[noun] += share / max(len(usages), 4)
    ranked = []
    for usage, of_theme in zip(usages, cosines.T, strict=True):
        telling = {n: share - usual[n] for n, share in usage.nouns.items() if share > 0.25}
        fits = []
        for row in np.argsort(-of_theme, kind="stable")[:_TRIED].tolist():
            subject = subjects[row]
            missed = max((s for noun, s in telling.items() if noun not in subject.roots), default=0)
            named = max(_use(part, usage) for part in subject.name.split(" and "))
            score = of_theme[row] + 0.5 * min(usage.share(subject.roots), 0.8) + min(named, 0.2)
            fits.append(Fit(round(float(score - 0.5 * max(missed - 0.25, 0)), 4), subject))
        ranked.append(sorted(fits, key=lambda fit: -fit.score))
    return ranked


def name_for(subject: Subject, usage: Usage) -> str | None:
    """Return the subject's name that the statements bear out, or None if their own noun is better.

    Nobody writes "portability", so a name that no one uses stands unless there is such a noun.
    """
    parts = [part for part in subject.name.split(" and ") if _use(part, usage) >= _USED / 2]
    if (name := " and ".join(parts)) and usage.share({*map(root, name.split())}) >= _USED:
        return name[0].upper() + name[1:]
    others = [
        (_use(other.replace(" and ", " "), usage), -len(other), other)
        for other in subject.other_names
    ]
    if others and max(others)[0] >= _USED:
        return max(others)[2]
    # "Efficient" bears out the end of "Energy efficiency", and no more.
    if usage.share({root(head := subject.name.split()[-1])}) >= 3 * _USED:
        return head.capitalize()
    return None if max(usage.nouns.values(), default=0) >= 4 * _USED else subject.name


def _use(name: str, usage: Usage) -> float:
    """Return the share of statements that have the least used word of a name."""
    words = re.findall(r"\w+", name.lower())
    needed = [word for word in words if word not in _ADDED] or words[:1]
    return min(usage.share({root(word)}) for word in needed)


@cache
def _subjects() -> list[Subject]:
    rows = open_weights().catalogue
    return [
        Subject(net, name, frozenset(map(root, words)), tuple(others))
        for net, name, words, others in rows
    ]
