"""What every clustering method takes, and what it returns."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Bools, Floats, Ints, distinct_rows


class Space(NamedTuple):
    """What a cosine means for one kind of vector. It never depends on the corpus."""

    unrelated: float  # below this cosine, two points share no subject
    related: float  # above this one, they do
    floor: float  # a vector with no prototype this near belongs to no cluster
    diffusion_weight: float  # how much a point's position in the graph counts beside its meaning
    by_subject: bool = False  # whether it is the subject space, in which wording counts for little

    def raised(self, by: float) -> Space:
        """Return the space of vectors whose cosines are all higher by some amount."""
        return self._replace(
            unrelated=self.unrelated + by, related=self.related + by, floor=self.floor + by
        )


STATEMENT_SPACE = Space(0.25, 0.4, 0.38, 1)
# Unrelated texts are a little nearer to each other there.
SUBJECT_SPACE = Space(0.3, 0.46, 0.5, 1, by_subject=True)
# A document's nearest neighbours are often one thread of replies, which must not become a cluster.
DOCUMENT_SPACE = Space(0.15, 0.3, 0.22, 0)


@dataclass(frozen=True, eq=False)
class Points:
    """The things to cluster."""

    vectors: Floats  # of length 1
    groups: Ints  # points of one group come from one sentence, so their likeness proves nothing
    copies: Ints  # how many rows of the input each point stands for
    space: Space = STATEMENT_SPACE
    similarity: Floats | None = None  # points x points, for the methods of the two papers
    kinds: Floats | None = None  # see `without_subject`

    @classmethod
    def of(cls, vectors: Floats) -> Points:
        """Return points that have nothing to do with each other, and no copies."""
        return cls(vectors, np.arange(len(vectors)), np.ones(len(vectors), np.int64))

    def __len__(self) -> int:
        return len(self.vectors)

    def only(self, rows: Ints | Bools) -> Points:
        """Return some of the points."""
        vectors, groups, copies = self.vectors[rows], self.groups[rows], self.copies[rows]
        return Points(vectors, groups, copies, self.space, None, self.without_subject[rows])

    def joined(self, others: Points) -> Points:
        """Return these points, and then the others."""
        pairs = ((p.vectors, p.groups, p.copies, p.without_subject) for p in (self, others))
        vectors, groups, copies, kinds = map(np.concatenate, zip(*pairs, strict=True))
        return Points(vectors, groups, copies, self.space, None, kinds)

    @property
    def without_subject(self) -> Floats:
        """Points x 2: how surely each is a general remark, and how surely background."""
        return np.zeros((len(self), 2), np.float32) if self.kinds is None else self.kinds

    def distinct(self) -> Points:
        """Join the points that have the same vector, and add up their copies."""
        if not len(self):
            return self
        first, twin = distinct_rows(self.vectors)
        return replace(self.only(first), copies=np.bincount(twin, self.copies).astype(np.int64))

    @property
    def weights(self) -> Floats:
        """Copies count for more, but not in full, or a stock phrase would drown other themes."""
        return np.asarray(np.sqrt(self.copies), np.float32)


class Partition(NamedTuple):
    """A clustering, and what it cost."""

    points: Points  # a method may join copies, and leave out points that are like no other
    memberships: Floats  # points x clusters
    similarities: int  # how many it computed, between points or between a point and a centre
    blur: float = 0  # from 0 where the clusters are distinct, to 1 where they run together
    general: bool = False  # whether the last cluster holds the general remarks


def pairs(points: int) -> int:
    """Return the number of pairs of points."""
    return points * (points - 1) // 2
