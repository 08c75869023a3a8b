"""FRECCA: fuzzy relational clustering with PageRank as likelihood (Skabar and Abdalgader 2013)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse

from polytheme.arrays import Floats, Ints
from polytheme.clustering.pagerank import choose_solver
from polytheme.errors import CollapseWarning, InputError, check_count

MOST_CELLS = 100_000_000  # stored similarities: 10,000 items if dense
MOST_MEMBERSHIPS = 20_000_000  # items x clusters x starts
# At the published 0.85, one cluster swallows the others on most sets of sentences.
SENTENCE_DAMPING = 0.95
# Two clusters are one when their memberships correlate this well.
_DUPLICATE = 0.99
# Memberships are flat when none differs this much from its cluster's mean.
_FLAT = 0.02


@dataclass(frozen=True, eq=False)
class Frecca:
    """The best start's clusters, and how it ended."""

    memberships: Floats  # items x clusters; each row sums to 1
    pagerank: Floats  # items x clusters
    priors: Floats
    log_likelihood: float
    rounds: int
    converged: bool
    collapsed: bool  # the memberships do not tell items apart: no structure, and not overlap

    @property
    def labels(self) -> Ints:
        """Each item's strongest cluster."""
        return np.asarray(self.memberships.argmax(axis=1))

    @property
    def representatives(self) -> Ints:
        """Each cluster's item of highest PageRank."""
        return np.asarray(self.pagerank.argmax(axis=0))


def frecca(
    similarity: Any,
    n_clusters: int,
    *,
    damping: float = 0.85,
    prune: float | None = None,
    starts: int = 5,
    seed: int = 0,
    max_rounds: int = 500,
    tolerance: float = 1e-4,
) -> Frecca:
    """Cluster the items of a square matrix of similarities, dense or sparse.

    Args:
        n_clusters: The clusters to start with. Duplicates merge, so fewer may be left.
        damping: PageRank's damping factor.
        prune: The share of the lowest similarities that is set to zero first. By default
            it is half, or none if every start then collapses.
        starts: Random starts. The likeliest that did not collapse is returned.
        tolerance: A start has converged when no membership moves more than this in a round.
    """
    for name, value in {
        "n_clusters": n_clusters,
        "starts": starts,
        "max_rounds": max_rounds,
    }.items():
        check_count(name, value, 1)
    check_count("seed", seed, 0)
    if not (0 < damping < 1 and 0 <= (prune or 0) < 1):
        raise InputError(f"damping is {damping} and prune is {prune}. Keep both between 0 and 1.")
    links = _links(similarity, 0.5 if prune is None else prune)
    items = links.shape[0]
    if n_clusters > items or items * n_clusters * starts > MOST_MEMBERSHIPS:
        raise InputError(
            f"{n_clusters} clusters are too many for {items:,} items: the limit is one per item, "
            f"and {MOST_MEMBERSHIPS:,} for items x clusters x starts. Ask for fewer."
        )
    first = np.random.default_rng(seed).random((starts, items, n_clusters))
    first /= first.sum(axis=2, keepdims=True)

    def likeliest(matrix: Any) -> Frecca:
        runs = run_starts(matrix, first, damping, max_rounds, tolerance)
        return max(runs, key=lambda run: (not run.collapsed, run.log_likelihood))

    best = likeliest(links)
    if best.collapsed and prune is None:
        # Rank must flow between groups to tell them apart, and pruning can cut every such edge.
        best = likeliest(_links(similarity, 0))
    if best.collapsed:
        warnings.warn(
            "FRECCA collapsed: its memberships do not tell the items apart, which is not overlap. "
            "Try a higher damping, or add a constant if the groups have little similarity.",
            CollapseWarning,
            stacklevel=2,
        )
    return best


def _links(similarity: Any, prune: float) -> Any:
    """Check the matrix, and return a copy without its diagonal and its lowest values."""
    try:
        matrix: Any = csr_array(similarity) if issparse(similarity) else np.asarray(similarity)
        values: Any = matrix.data if issparse(matrix) else matrix
        if values.dtype.kind not in "biuf":
            raise ValueError(f"its type is {values.dtype}")
    except ValueError as error:
        raise InputError(f"The similarities must be a matrix of numbers, but {error}.") from error
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.shape[0]:
        raise InputError(f"The similarities have shape {matrix.shape}. Pass a square matrix.")
    if values.size > MOST_CELLS:
        raise InputError(
            f"The matrix stores {values.size:,} similarities, and the limit is {MOST_CELLS:,}. "
            "Take a sample, or use find_themes."
        )
    if not np.isfinite(values).all():
        raise InputError("The similarities hold NaN or infinity. Use 0 for an unknown one.")
    if (values < 0).any():
        raise InputError("The similarities hold negative values. Clip them at 0, or shift them.")
    links: Any = matrix.astype(np.float64)
    if issparse(links):
        links = csr_array(links - diags_array(links.diagonal()))
    else:
        np.fill_diagonal(links, 0)
    values, items = links.data if issparse(links) else links.ravel("K"), links.shape[0]
    positive = values[values > 0]
    # Zeros, stored or not, are the first to count among the lowest.
    rank = int(prune * items * (items - 1)) - (items * (items - 1) - len(positive))
    if rank > 0:
        positive.partition(rank)
        values[values < positive[rank]] = 0
    return links


class _Start:
    """One run of EM."""

    def __init__(self, memberships: Floats) -> None:
        self._wanted = wanted = memberships.shape[1]
        self.memberships, self._priors = memberships, np.full(wanted, 1 / wanted)
        self._ranks = self._earlier_ranks = np.ones_like(memberships)
        self.move = 1.0

    def guess(self, damping: float) -> Floats:
        """Ranks drift steadily, so the last two rounds predict the next."""
        if self._earlier_ranks.shape != self._ranks.shape:
            return self._ranks
        return np.maximum(2 * self._ranks - self._earlier_ranks, 1 - damping)

    def update(self, ranks: Floats, number: int, last: bool, tolerance: float) -> Frecca | None:
        """Finish a round, given its PageRank. Return the result if the start has ended."""
        joint = self._priors * ranks
        total = joint.sum(axis=1, keepdims=True)
        after = joint / total
        self.move = float(np.abs(after - self.memberships).max())
        p, ranks = _merge_duplicates(after, ranks)
        self.memberships, self._priors = p, p.mean(axis=0)
        self._earlier_ranks, self._ranks = self._ranks, ranks
        settled = self.move <= tolerance and p is after
        if not (settled or last):
            return None
        flat = self._wanted > 1 and _collapsed(p)
        return Frecca(p, ranks, self._priors, float(np.log(total).sum()), number, settled, flat)


def run_starts(
    links: Any, first: Floats, damping: float, max_rounds: int, tolerance: float
) -> list[Frecca]:
    """Run EM from starts x items x clusters memberships. All columns share each product."""
    solve, running = choose_solver(links), [*map(_Start, first)]
    done: list[Frecca] = []
    for number in range(1, max_rounds + 1):
        widths = [start.memberships.shape[1] for start in running]
        memberships = np.hstack([start.memberships for start in running])
        guess = np.hstack([start.guess(damping) for start in running])
        # PageRank need not be exact while the memberships still move a lot.
        precision = np.clip([start.move / 20 for start in running], tolerance / 10, tolerance * 10)
        ranks = solve(links, memberships, guess, damping, np.repeat(precision, widths))
        results = {
            start: start.update(own, number, number == max_rounds, tolerance)
            for start, own in zip(running, np.hsplit(ranks, np.cumsum(widths)[:-1]), strict=True)
        }
        done += filter(None, results.values())
        if not (running := [start for start, result in results.items() if result is None]):
            break
    return done


def _collapsed(p: Floats) -> bool:
    """Whether all items have about the same memberships, or one cluster has swallowed them."""
    return bool(np.abs(p - p.mean(axis=0)).max() < _FLAT or np.ptp(p.argmax(axis=1)) == 0)


def _merge_duplicates(p: Floats, ranks: Floats) -> tuple[Floats, Floats]:
    """Join the two clusters whose memberships are most alike, if they are duplicates."""
    deviations = p - p.mean(axis=0)
    lengths = np.linalg.norm(deviations, axis=0) + 1e-12
    correlations = np.triu(deviations.T @ deviations / np.outer(lengths, lengths), 1)
    keep, drop = np.unravel_index(correlations.argmax(), correlations.shape)
    # Memberships that are still flat all correlate, and say nothing yet.
    if correlations[keep, drop] < _DUPLICATE or np.abs(deviations).max() < _FLAT:
        return p, ranks
    merged = np.delete(p, drop, axis=1)
    merged[:, keep] += p[:, drop]
    return merged, np.delete(ranks, drop, axis=1)
