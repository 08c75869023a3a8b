"""Layers: scorers laid over one another, so that a model can grow without changing what it had.

Each layer sees the scores of the layers below it. All that a kind of layer does is in its class.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from polytheme.arrays import Bools, Floats
from polytheme.clustering.cues import lift
from polytheme.clustering.scorer import Scorer, soft_step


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


class Beyond(Layer):
    """Adds clusters for the statements that the earlier ones, a user's codes, do not cover."""

    kind = "beyond"

    def _adjust(self, below: Scores, memberships: Floats, fit: Floats) -> tuple[Floats, Floats]:
        covered = below.memberships[:, self.columns].max(axis=1, keepdims=True, initial=0)
        return memberships * (1 - covered), fit


class Rest(Layer):
    """Adds clusters that go only to the texts that the earlier ones gave no label."""

    kind = "rest"

    def barred(self, labelled: Bools, barred: Bools) -> Bools:
        return np.asarray(labelled[:, self.columns].any(axis=1))


class Within(Layer):
    """Adds the parts of a theme that was split. They share out the whole theme's membership."""

    kind = "within"

    @property
    def is_consistent(self) -> bool:
        return bool(self.columns and self.width)

    def _adjust(self, below: Scores, memberships: Floats, fit: Floats) -> tuple[Floats, Floats]:
        whole, fits = below.memberships[:, self.columns], below.fits[:, self.columns]
        part = np.eye(self.width)[memberships.argmax(axis=1)]
        return part * whole.max(axis=1, keepdims=True), fits[range(len(fits)), whole.argmax(axis=1)]

    def barred(self, labelled: Bools, barred: Bools) -> Bools:
        return np.asarray(barred[:, self.columns].all(axis=1))

    def carry_correction(self, memberships: Floats, added: slice) -> None:
        whole = memberships[list(self.columns)].max()
        parts = np.minimum(memberships[added], whole)
        parts[parts.argmax()] = whole
        memberships[added] = parts


class Lessons(Layer):
    """Adds no cluster, but moves the earlier ones towards the corrections that a user made.

    A prototype is a corrected statement. It votes 1 for a cluster that it has, and -1 against.
    """

    kind = "lessons"

    @property
    def width(self) -> int:
        return 0

    @property
    def is_consistent(self) -> bool:
        return len(self.columns) == self.scorer.width

    def apply(self, below: Scores, vectors: Floats, stems: Sequence[str]) -> Scores:
        cosines, memberships = vectors @ self.scorer.prototypes.T, below.memberships.copy()
        for column, votes in zip(self.columns, self.scorer.votes.T, strict=True):
            yes, no = (cosines[:, votes == side].max(axis=1, initial=-1) for side in (1, -1))
            nearness = soft_step(np.maximum(yes, no) - self.scorer.floor)
            memberships[:, column] += nearness * ((yes > no) - memberships[:, column])
        return Scores(memberships, below.fits)


KINDS = {layer.kind: layer for layer in (Layer, Beyond, Rest, Within, Lessons)}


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
