"""Bring an index of format 1, which has concepts but no profiles and no texts, up to date."""

from functools import partial
from itertools import batched

from polytheme.arrays import BLOCK
from polytheme.concepts.counting import Concepts
from polytheme.concepts.database import Store
from polytheme.concepts.document_profiles import WordCounts, gist, make_profiles
from polytheme.concepts.formulas import length


def migrate(store: Store) -> None:
    """Give each document a profile, in one transaction. Nothing that the file has is changed."""
    with store.transaction():
        old = store.format() == 1
    if old:
        store.amend(partial(_add_profiles, store))


def _add_profiles(store: Store) -> None:
    if store.format() != 1:  # another process came first
        return
    store.make_tables()
    for numbers in batched(store.numbers(), BLOCK, strict=False):
        counted = [_words(store.concepts(number)) for number in numbers]
        profiles = make_profiles(counted, [*map(gist, counted)])
        for number, profile in zip(numbers, profiles, strict=True):
            store.put_profile(number, profile)


def _words(concepts: Concepts) -> WordCounts:
    """Return the single words. Their order in the text is lost, so the commonest come first."""
    words = [(word, (c.tf, c.ctf)) for word, c in concepts.items() if length(word) == 1]
    return dict(sorted(words, key=lambda item: -item[1][0]))
