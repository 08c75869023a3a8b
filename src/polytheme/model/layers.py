"""Layers: scorers laid over one another, so that a model can grow without changing what it had.

Each layer sees the scores of the layers below it. All that a kind of layer does is in its class.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from polytheme.arrays import Bools, Floats
from polytheme.clustering.cues import lift
from polytheme.clustering.scorer import Scorer


class Scores(NamedTuple):
    """Two tables of vectors x clusters."""

    memberships: Floats
    fits: Floats  # the cosine to the nearest prototype of the scorer that has the cluster


@dataclass(frozen=True, eq=False)
class Layer:
    """Adds its scorer's clusters beside the earlier ones."""

    kind: ClassVar[str] = "beside"  # its name in a model's file
    scorer: Scorer
    columns: tuple[int, ...] = ()  # the earlier clusters that it depends on
    cues: Mapping[str, Floats] = field(default_factory=dict)  # rows of `learn_cues`, by stem

    @property
    def width(self) -> int:
        """The number of clusters that it adds."""
        return self.scorer.width

    @property
    def is_consistent(self) -> bool:
        """Whether its columns suit its scorer. In a damaged file they may not."""
        return True

    def apply(self, below: Scores, vectors: Floats, stems: Sequence[str]) -> Scores:
        """Return the scores of the layers below, with this layer's added."""
        memberships, fit = self.scorer.score(vectors)
        if stems and self.cues:
            nothing = np.zeros(self.width, np.float32)
            memberships = lift(memberships, np.array([self.cues.get(s, nothing) for s in stems]))
        memberships, fit = self._adjust(below, memberships, fit)
        fits = np.repeat(fit[:, None], self.width, axis=1)
        return Scores(np.hstack([below.memberships, memberships]), np.hstack([below.fits, fits]))

    def _adjust(self, below: Scores, memberships: Floats, fit: Floats) -> tuple[Floats, Floats]:
        return memberships, fit

    def barred(self, labelled: Bools, barred: Bools) -> Bools:
        """Mark the texts that cannot have its clusters. Both tables are texts x clusters."""
        return np.zeros(len(labelled), bool)

    def carry_correction(self, memberships: Floats, added: slice) -> None:
        """Bring its clusters into line with a text's correction that is older than this layer."""


class Rest(Layer):
    """Adds clusters that go only to the texts that the earlier ones gave no label."""

    kind = "rest"

    def barred(self, labelled: Bools, barred: Bools) -> Bools:
        return np.asarray(labelled[:, self.columns].any(axis=1))


def score(layers: Sequence[Layer], vectors: Floats, stems: Sequence[str] = ()) -> Scores:
    """Score vectors with every layer. `stems` has a word for each, which counts if it is a cue."""
    scores = Scores(np.empty((len(vectors), 0)), np.empty((len(vectors), 0), np.float32))
    for layer in layers:
        scores = layer.apply(scores, vectors, stems)
    return scores


def with_columns(layers: Sequence[Layer]) -> Iterator[tuple[Layer, slice]]:
    """Yield each layer with the columns that it adds."""
    first = 0
    for layer in layers:
        yield layer, slice(first, first + layer.width)
        first += layer.width
