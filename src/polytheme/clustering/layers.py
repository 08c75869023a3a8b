"""Scorers laid over one another, so that a model can grow without changing what it had."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from polytheme.arrays import Floats
from polytheme.clustering.cues import lift
from polytheme.clustering.scorer import Scorer, soft_step

Kind = Literal["beside", "beyond", "rest", "within", "lessons"]


@dataclass(frozen=True)
class Layer:
    """A scorer, and how it bears on the `columns` of the layers below it.

    - "beside" adds clusters.
    - "beyond" adds clusters for what the columns leave uncovered.
    - "rest" adds clusters for the texts that the columns give no label.
    - "within" adds clusters that share out what the columns cover.
    - "lessons" adds none. Near a prototype, a column that it votes 1 for rises, and -1 falls.
    """

    scorer: Scorer
    kind: Kind = "beside"
    columns: tuple[int, ...] = ()
    cues: Mapping[str, Floats] = field(default_factory=dict)  # rows of `learn_cues`, by stem

    @property
    def width(self) -> int:
        """The number of clusters that it adds."""
        return 0 if self.kind == "lessons" else int(self.scorer.votes.shape[1])


def score(
    layers: Sequence[Layer], vectors: Floats, stems: Sequence[str] = ()
) -> tuple[Floats, Floats]:
    """Return vectors x clusters memberships, and how well each cluster's scorer fits the vector.

    `stems` has one word of each vector's statement, which counts if it is a cue.
    """
    memberships, fits = np.empty((len(vectors), 0)), np.empty((len(vectors), 0), np.float32)
    for layer in layers:
        columns = list(layer.columns)
        below = memberships[:, columns]
        if layer.kind == "lessons":
            memberships[:, columns] = _taught(layer.scorer, vectors, below)
            continue
        own, fit = layer.scorer.score(vectors)
        if stems and layer.cues:
            nothing = np.zeros(layer.width, np.float32)
            own = lift(own, np.array([layer.cues.get(stem, nothing) for stem in stems]))
        if layer.kind == "beyond":
            own *= 1 - below.max(axis=1, keepdims=True, initial=0)
        elif layer.kind == "within":
            own = np.eye(layer.width)[own.argmax(axis=1)] * below.max(axis=1, keepdims=True)
            fit = fits[:, columns][np.arange(len(vectors)), below.argmax(axis=1)]
        memberships = np.hstack([memberships, own])
        fits = np.hstack([fits, np.repeat(fit[:, None], layer.width, axis=1)])
    return memberships, fits


def keep_for_the_rest(layers: Sequence[Layer], memberships: Floats, threshold: float) -> None:
    """Take the clusters of a "rest" layer, and their parts, from texts that have a label."""
    first, closed, labelled = 0, list[int](), np.empty(0, np.int64)
    for layer in layers:
        if layer.kind == "rest":
            best = memberships[:, list(layer.columns)].max(axis=1, initial=0)
            labelled = np.flatnonzero(best >= threshold)
        if layer.kind == "rest" or (layer.kind == "within" and {*layer.columns} <= {*closed}):
            closed += range(first, first + layer.width)
        first += layer.width
    memberships[labelled[:, None], closed] = 0


def _taught(lessons: Scorer, vectors: Floats, memberships: Floats) -> Floats:
    """Move memberships towards the nearest lesson on each cluster, if it is near enough."""
    cosines = vectors @ lessons.prototypes.T
    for own, votes in zip(memberships.T, lessons.votes.T, strict=True):
        yes, no = (cosines[:, votes == side].max(axis=1, initial=-1) for side in (1, -1))
        own += soft_step(np.maximum(yes, no) - lessons.floor) * ((yes > no) - own)
    return memberships
