"""What a cosine means, for each kind of vector that is clustered."""

from typing import NamedTuple


class Space(NamedTuple):
    """The settings that depend on the vectors, and never on the corpus."""

    # Links fade in between these cosines. Below, two items share no subject, however few the rest.
    unrelated: float
    related: float
    floor: float  # an item with no prototype this near is background
    place_weight: float  # of an item's place in the graph, beside its own meaning


STATEMENTS = Space(0.25, 0.4, 0.38, 1)
# A document's nearest neighbours are often its own thread, which must not become a cluster.
DOCUMENTS = Space(0.15, 0.3, 0.22, 0)
