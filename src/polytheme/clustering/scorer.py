"""Memberships for any vector: nearby prototypes vote, and a ridge regression adds to that."""

from dataclasses import dataclass

import numpy as np

from polytheme.arrays import Floats
from polytheme.cores import on_all_cores

# Saved models depend on both of these.
_GRID = 4096
_NOISE = 0.1

_BLOCK = 512  # vectors whose cosines to all prototypes are held at once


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
    # A linear score that is added to the vote: a row for each dimension, then the intercepts.
    slopes: Floats | None = None

    @property
    def width(self) -> int:
        """The number of clusters."""
        return int(self.votes.shape[1])

    def score(self, vectors: Floats) -> tuple[Floats, Floats]:
        """Return vectors x clusters memberships, and the cosine to the nearest prototype."""
        blocks = on_all_cores(self._score, np.array_split(vectors, 1 + len(vectors) // _BLOCK))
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
            # The regression gives every cluster a little by chance, so small scores fade out.
            shares = np.maximum(np.minimum(shares, 2 * (shares - _NOISE)), 0)
            shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
        return shares * soft_step(fit - self.floor)[:, None], fit


def on_grid(values: Floats) -> Floats:
    """Round votes or coefficients so that their sums are exact, and so the same in any order."""
    return np.asarray(np.trunc(values * _GRID) / _GRID, np.float32)
