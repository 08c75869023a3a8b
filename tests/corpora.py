"""Model-written texts for the tests, and helpers to read a result."""

import itertools
import random

import numpy as np

SUBJECTS = {
    "delivery": (
        ["The delivery", "My parcel", "The package", "The courier", "My shipment"],
        ["was late", "arrived a week late", "never arrived", "was delayed twice", "came too late"],
    ),
    "refund": (
        ["My refund", "The refund", "The money back", "Our reimbursement", "The repayment"],
        ["was refused", "was never paid", "is still owed", "was only partial", "was denied"],
    ),
    "battery": (
        ["The battery", "Its battery", "The battery charge", "Battery life", "The new battery"],
        ["drains fast", "dies by noon", "runs flat", "lasts two hours", "will not charge"],
    ),
    "staff": (
        ["The staff", "The manager", "Your employees", "The assistant", "The cashier"],
        ["seemed rude", "acted impolitely", "ignored me", "sounded unfriendly", "shouted at us"],
    ),
}
ENDINGS = [".", " again.", " this time.", ", sadly."]

UNRELATED = [
    "The volcano erupted overnight.",
    "My daughter plays the cello.",
    "Inflation slowed in March.",
    "Penguins huddle for warmth.",
    "The striker missed a penalty.",
    "Knead the dough for ten minutes.",
    "The compiler reported a syntax error.",
    "Parliament passed the housing bill.",
    "Monet painted water lilies.",
    "I have a sore tooth.",
    "Jupiter has many moons.",
    "The lawnmower needs petrol.",
]


def complaints(count, seed=0):
    """Return distinct complaints on four subjects, and the subject of each."""
    rows = [
        (f"{start} {middle}{end}", subject)
        for subject, (starts, middles) in SUBJECTS.items()
        for start, middle, end in itertools.product(starts, middles, ENDINGS)
    ]
    texts, subjects = zip(*random.Random(seed).sample(rows, count), strict=True)
    return list(texts), list(subjects)


def names_of(result, row):
    """Return the names of a row's themes as one lower-case string."""
    return " | ".join(t.name for t in result.themes if t.id in result.labels[row]).lower()


def assert_same_coding(result, other, rows=slice(None)):
    """Assert that `other` codes its rows exactly as `result` codes `rows`."""
    rows = np.arange(len(result.labels))[rows]
    assert np.array_equal(result.memberships.toarray()[rows], other.memberships.toarray())
    assert [result.labels[row] for row in rows] == list(other.labels)
    assert [result.evidence(row) for row in rows] == [other.evidence(n) for n in range(len(rows))]


def assert_valid(result, rows):
    """Assert what holds for every result."""
    table = result.memberships.toarray()
    assert table.shape == (rows, len(result.themes))
    assert len(result.labels) == len(result.status) == rows
    assert ((table >= 0) & (table <= 1)).all()
    ids = [theme.id for theme in result.themes]
    assert len({theme.name.casefold() for theme in result.themes}) == len(ids) == len(set(ids))
    for theme in result.themes:
        assert theme.name.strip() and theme.examples
        assert theme.count == sum(theme.id in labels for labels in result.labels)
    for row, labels in enumerate(result.labels):
        assert set(labels) == {ids[n] for n in np.flatnonzero(table[row] >= 0.4)}
        scores = [table[row, ids.index(id)] for id in labels]
        assert scores == sorted(scores, reverse=True)
        assert {item.theme for item in result.evidence(row)} == set(labels)
        for _, start, end, _ in result.evidence(row):
            assert 0 <= start < end <= len(result.texts[row])
