"""The paper's similarity: match a document's concepts against those in a store."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints, runs
from polytheme.concepts.counting import Concepts
from polytheme.concepts.database import Store, Stored
from polytheme.concepts.formulas import length, prominence, rarity, uses
from polytheme.concepts.matches import ConceptMatch, Match, best_first


class _Link(NamedTuple):
    concept: str
    stored: Stored
    likeness: float


def find_matches(
    store: Store,
    concepts: Concepts,
    idf: str,
    near: Mapping[str, Mapping[str, float]],
    top: int | None = None,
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
    return best_first(
        (Match(id, total, partial(_shared, links, own)) for id, total, own in rows), top
    )


def _shared(links: Sequence[_Link], parts: Floats) -> Iterable[ConceptMatch]:
    """`parts` has rows of (link, ctf, score)."""
    return [
        ConceptMatch(link.concept, link.stored.text, ctf, score)
        for number, ctf, score in parts.tolist()
        for link in [links[int(number)]]
    ]


def _link(store: Store, concepts: Concepts, near: Mapping[str, Mapping[str, float]]) -> list[_Link]:
    """Pair concepts with stored ones, sorted so that the order of insertion does not matter."""
    links = [_Link(c, stored, 1) for c, hits in store.matching(concepts).items() for stored in hits]
    words = store.find(word for cosines in near.values() for word in cosines)
    links += [
        _Link(c, words[w], cosine) for c, cosines in near.items() for w, cosine in cosines.items()
    ]
    return sorted(links)
