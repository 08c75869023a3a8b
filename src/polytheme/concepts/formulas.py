"""The weights and the similarity of Shehata, Karray and Kamel (2010)."""

from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.concepts.counting import Concepts


class Uses(NamedTuple):
    """Arrays with an entry for each use of a concept by a document."""

    tf: Floats
    ctf: Floats
    span: Floats
    strength: Floats  # tfweight + ctfweight


def uses(concepts: Concepts) -> Uses:
    """Return a document's counts as arrays, in the order of its concepts."""
    tf, ctf, span = np.array(list(concepts.values()), np.float64).reshape(-1, 3).T
    return Uses(tf, ctf, span, normalised(tf) + normalised(ctf))


def normalised(counts: Floats) -> Floats:
    """Divide a document's tf or ctf by its length over all the document's concepts."""
    return np.asarray(counts / np.sqrt(np.square(counts).sum()))


def rarity(df: Ints, documents: int, form: str = "smooth") -> Floats:
    """Return the idf. The paper's form gives nothing for a concept that every document has."""
    if form == "paper":
        return np.log(documents / df)
    return 1 + np.log((1 + documents) / (1 + df))


def length(concept: str) -> int:
    """Return a concept's number of words."""
    return concept.count(" ") + 1


def prominence(lengths: Ints, first_spans: Floats, second_spans: Floats) -> Floats:
    """Return max(l / L1, l / L2).

    In a partial match l is the longer concept's length, which can exceed the other's whole
    structure. Length must not make a concept important, so the ratio stops at 1.
    """
    return np.asarray(np.minimum(lengths / np.minimum(first_spans, second_spans), 1))
