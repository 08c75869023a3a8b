"""Match a document's concepts against those in a store."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints, runs
from polytheme.concepts.counting import Concepts
from polytheme.concepts.database import Id, Store, Stored
from polytheme.concepts.formulas import length, prominence, rarity, uses


class ConceptMatch(NamedTuple):
    """A concept that two documents share."""

    concept: str  # as the new text has it
    matched: str  # as the stored document has it, which differs in a partial match
    ctf: float  # the mean of the two documents' ctf
    share: float  # of the score


class _Link(NamedTuple):
    concept: str
    stored: Stored
    likeness: float


@dataclass(frozen=True)
class Match:
    """A stored document that resembles a text, and why."""

    id: Id
    score: float
    _links: Sequence[_Link] = field(repr=False, compare=False)
    _parts: Floats = field(repr=False, compare=False)  # rows of (link, ctf, score)

    @cached_property
    def concepts(self) -> tuple[ConceptMatch, ...]:
        """The matched concepts, largest share first."""
        found = (
            ConceptMatch(link.concept, link.stored.text, ctf, score / (self.score or 1))
            for number, ctf, score in self._parts.tolist()
            for link in [self._links[int(number)]]
        )
        return tuple(sorted(found, key=lambda match: -match.share))


def find_matches(
    store: Store,
    concepts: Concepts,
    idf: str,
    near: Mapping[str, Mapping[str, float]],
    only: int | None = None,
) -> list[Match]:
    """Return the documents that share a concept with a text, best first.

    The text counts towards df as if it were stored. `only` limits the match to the document with
    that number, and means that the text is already stored. `near` maps a word to the similar words
    that it also matches, each with its cosine.
    """
    links = _link(store, concepts, near)
    if not links:
        return []
    new, in_store = int(only is None), store.find(concepts)
    count = store.size() + new
    place = {concept: n for n, concept in enumerate(concepts)}
    mine = np.array([place[link.concept] for link in links])
    text_df = np.array([in_store[c].df if c in in_store else 0 for c in concepts])[mine] + new
    their_df = np.array([stored.df + new * (stored.text in concepts) for _, stored, _ in links])
    longer = np.array([max(length(concept), length(stored.text)) for concept, stored, _ in links])
    used = uses(concepts)
    weights = used.strength[mine] * rarity(text_df, count, idf) * rarity(their_df, count, idf)
    weights *= [link.likeness for link in links]

    numbers = [link.stored.number for link in links]
    postings = store.postings(numbers, only)
    starts, ends = (np.searchsorted(postings[:, 0], numbers, side) for side in ("left", "right"))
    link: Ints = np.repeat(np.arange(len(links)), ends - starts)
    _, documents, ctf, span, strength = postings[runs(starts, ends - starts)].T
    scores = prominence(longer[link], used.span[mine[link]], span) * weights[link] * strength
    order = np.argsort(documents, kind="stable")
    parts = np.stack([link, (ctf + used.ctf[mine[link]]) / 2, scores], axis=1)[order]
    found, firsts = np.unique(documents[order].astype(np.int64), return_index=True)
    totals = np.add.reduceat(parts[:, 2], firsts).tolist()
    rows = zip(store.ids(found.tolist()), totals, np.split(parts, firsts)[1:], strict=True)
    matches = [Match(id, total, links, match_parts) for id, total, match_parts in rows]
    return sorted(matches, key=lambda match: (-match.score, str(match.id)))


def _link(store: Store, concepts: Concepts, near: Mapping[str, Mapping[str, float]]) -> list[_Link]:
    """Pair concepts with stored ones, sorted so that the order of insertion does not matter."""
    links = [_Link(c, stored, 1) for c, hits in store.matching(concepts).items() for stored in hits]
    words = store.find(word for cosines in near.values() for word in cosines)
    links += [
        _Link(c, words[w], cosine) for c, cosines in near.items() for w, cosine in cosines.items()
    ]
    return sorted(links)
