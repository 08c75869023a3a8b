"""The frozen form of a clustering: prototypes that vote on any vector."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from polytheme.arrays import Floats, group_sums, unit
from polytheme.clustering.kmeans import kmeans

_MEMBERS_PER_PROTOTYPE = 10
_MOST_PROTOTYPES = 1200
_GRID = 4096
_BLOCK = 2048
_ITEMS_FOR_A_LINE, _LINE_SHARE = 400, 0.65
_NOISE = 0.1


def soft_step(x: Floats) -> Floats:
    """Rise from 0 to 1 over about 0.1 of cosine around zero."""
    return np.asarray(1 / (1 + np.exp(np.minimum(x / np.float32(-0.03), 80))))


@dataclass(frozen=True, eq=False)
class Scorer:
    """Everything needed to score a vector, and nothing about how it was fitted."""

    prototypes: Floats  # unit vectors
    votes: Floats  # prototypes x clusters; what a row lacks of 1 is background
    temperature: float = 0.04
    floor: float = 0.38  # a vector with no prototype this near is background
    # Dimensions, then a constant, x clusters: a linear score that is added to the vote.
    slopes: Floats | None = None

    def score(self, vectors: Floats) -> tuple[Floats, Floats]:
        """Return vectors x clusters memberships, and the cosine to the nearest prototype."""
        blocks = [
            self._score(block) for block in np.array_split(vectors, 1 + len(vectors) // _BLOCK)
        ]
        memberships, fits = zip(*blocks, strict=True)
        return np.vstack(memberships), np.concatenate(fits)

    def _score(self, vectors: Floats) -> tuple[Floats, Floats]:
        cosines = vectors @ self.prototypes.T
        fit = cosines.max(axis=1, initial=-1)
        closeness = np.exp((cosines - fit[:, None]) / np.float32(self.temperature))
        # Whole numbers times votes on a grid add up exactly, in any order.
        weights = np.rint(closeness * _GRID).astype(np.float64)
        shares = weights @ self.votes / np.maximum(weights.sum(axis=1, keepdims=True), 1)
        if self.slopes is not None:
            shares += vectors.astype(np.float64) @ self.slopes[:-1] + self.slopes[-1]
            # A line gives every cluster a little by chance, so small scores fade to nothing.
            shares = np.maximum(np.minimum(shares, 2 * (shares - _NOISE)), 0)
            shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
        return shares * soft_step(fit - self.floor)[:, None], fit


def freeze(
    vectors: Floats, memberships: Floats, weights: Floats, floor: float, rng: np.random.Generator
) -> Scorer:
    """Cover each cluster with means of like members, which vote as those members would."""
    background = 1 - memberships.sum(axis=1, keepdims=True)
    clusters = np.hstack([memberships, background]).argmax(axis=1)
    size = max(_MEMBERS_PER_PROTOTYPE, len(vectors) / _MOST_PROTOTYPES)
    cells, count = np.zeros(len(vectors), np.int64), 0
    for cluster in np.unique(clusters):
        rows = np.flatnonzero(clusters == cluster)
        parts = kmeans(vectors[rows], weights[rows], round(len(rows) / size), rng, rounds=3)
        cells[rows] = count + parts
        count += int(parts.max()) + 1
    votes = group_sums(memberships, cells, weights / np.bincount(cells, weights)[cells], count)
    return Scorer(unit(group_sums(vectors, cells, weights, count)), _on_grid(votes), floor=floor)


def add_line(scorer: Scorer, vectors: Floats, memberships: Floats) -> Scorer:
    """Let a linear score share the decision, the more so the more items it learns from.

    It sees both themes in a vector that mixes two, where prototypes see one or neither.
    """
    trust = len(vectors) / (len(vectors) + _ITEMS_FOR_A_LINE)
    votes = _on_grid(scorer.votes * (1 - _LINE_SHARE * trust))
    return replace(scorer, votes=votes, slopes=_on_grid(trust * _ridge(vectors, memberships)))


def _ridge(vectors: Floats, targets: Floats) -> Floats:
    inputs = np.hstack([vectors, np.ones((len(vectors), 1))])
    moments = inputs.T @ inputs + np.eye(inputs.shape[1]), inputs.T @ _on_grid(targets)
    # Threads change the order of sums, and so the last bits of the result.
    with threadpool_limits(1):
        return np.linalg.solve(*moments)


def _on_grid(values: Floats) -> Floats:
    return np.asarray(np.trunc(values * _GRID) / _GRID, np.float32)


def transcribe(vectors: Floats, memberships: Floats) -> Scorer:
    """Make each item a prototype, so that it keeps the clusters that a method gave it.

    It keeps its strongest, and its second too if that is nearly as strong.
    """
    ranks = np.argsort(np.argsort(-memberships, axis=1, kind="stable"), axis=1)
    kept = memberships * (ranks < 2) * (memberships >= 0.8 * memberships.max(axis=1, keepdims=True))
    votes = _on_grid(kept / kept.sum(axis=1, keepdims=True))
    return Scorer(vectors, votes, temperature=0.002, floor=0)
