"""Compare two sentences and show why, or compare all pairs of many."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from types import MappingProxyType
from typing import NamedTuple

from polytheme.arrays import Floats
from polytheme.choices import ASPECTS, THETA
from polytheme.encoding.encoder import open_encoder
from polytheme.errors import InputError
from polytheme.language.english import is_english, needs_english
from polytheme.reading.values import read_rows
from polytheme.similarity.aspects import Bags, Measure, read_bags
from polytheme.similarity.bags import Bag

MOST_TEXTS = 10_000


class Match(NamedTuple):
    """A word from each sentence, where at least one is the other's closest match."""

    first: str
    second: str
    similarity: float


class Detail(NamedTuple):
    """One aspect's two bags, and the matches that its similarity rests on."""

    first: Bag
    second: Bag
    matches: tuple[Match, ...]


@dataclass(frozen=True)
class Comparison:
    """Three similarities from 0 to 1, and the words behind each."""

    objects: float
    properties: float
    behaviours: float
    details: Mapping[str, Detail]

    @property
    def overall(self) -> float:
        """The sum of the three, from 0 to 3."""
        return self.objects + self.properties + self.behaviours


def compare(
    a: str, b: str, *, theta: float = THETA, narrow: bool = False, language: str = "auto"
) -> Comparison:
    """Compare two sentences by their objects, properties and behaviours.

    Args:
        theta: Two words match only if their similarity exceeds this.
        narrow: Count only the properties inside noun phrases, as the paper does.
    """
    measure, bags = _read([a, b], theta, narrow, language)
    if not all(text_bags.words for text_bags in bags):
        raise InputError("One of the two sentences has no words. Give two sentences to compare.")
    objects, properties, behaviours = measure.aspects(bags)[:, 0, 1].tolist()
    details = {name: _detail(bags[0][n], bags[1][n], measure) for n, name in enumerate(ASPECTS)}
    return Comparison(objects, properties, behaviours, MappingProxyType(details))


def compare_all(
    texts: Iterable[object], *, theta: float = THETA, narrow: bool = False, language: str = "auto"
) -> Floats:
    """Return the overall similarity of every pair of up to 10,000 sentences, as a matrix."""
    measure, bags = _read(texts, theta, narrow, language)
    return measure.overall(bags)


def _read(
    values: Iterable[object], theta: float, narrow: bool, language: str
) -> tuple[Measure, list[Bags]]:
    if not isinstance(theta, Real) or not 0 <= theta <= 1:
        raise InputError(f"theta is {theta!r}. Give a number from 0 to 1.")
    texts = read_rows(values).texts
    if len(texts) > MOST_TEXTS:
        raise InputError(
            f"All pairs of {len(texts):,} texts is past the limit of {MOST_TEXTS:,}. Take a sample."
        )
    if not is_english(texts, language):
        raise needs_english("Comparing by aspects")
    encoder = open_encoder(None)
    return Measure(encoder.encode_words, theta), read_bags(texts, encoder, narrow)


def _detail(first: Bag, second: Bag, measure: Measure) -> Detail:
    if not first or not second:
        return Detail(first, second, ())
    cosines = measure.vectors(first) @ measure.vectors(second).T
    pairs = {
        *enumerate(cosines.argmax(axis=1)),
        *((i, j) for j, i in enumerate(cosines.argmax(axis=0))),
    }
    matches = [
        Match(first[i], second[j], 1.0 if first[i] == second[j] else min(float(cosines[i, j]), 1))
        for i, j in sorted(pairs)
        if first[i] == second[j] or cosines[i, j] > measure.theta
    ]
    return Detail(first, second, tuple(sorted(matches, key=lambda match: -match.similarity)))
