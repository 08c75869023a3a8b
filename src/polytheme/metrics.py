"""Measures of a clustering against known classes. Each takes the classes first."""

from collections.abc import Hashable, Iterable, Sequence
from math import log
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, issparse
from scipy.special import entr

from polytheme.arrays import Floats
from polytheme.errors import InputError

Labels = Sequence[Hashable]


def purity(classes: Labels, clusters: Labels) -> float:
    """The share of items that belong to their cluster's largest class."""
    overlaps = _overlaps(classes, clusters)
    return float(overlaps.max(axis=0).sum() / overlaps.sum())


def entropy(classes: Labels, clusters: Labels) -> float:
    """The clusters' mean entropy of classes, weighted by size, from 0 (best) to 1."""
    overlaps = _overlaps(classes, clusters)
    return _uncertainty(overlaps) / log(len(overlaps)) if len(overlaps) > 1 else 0.0


def accuracy(classes: Labels, clusters: Labels) -> float:
    """The share of pairs of items that are together in both or apart in both: the Rand index."""
    both, in_class, in_cluster, pairs = _pair_counts(classes, clusters)
    return 1 - (in_class + in_cluster - 2 * both) / pairs if pairs else 1.0


def f_measure(classes: Labels, clusters: Labels) -> float:
    """The harmonic mean of precision and recall, over the pairs of items that are together."""
    both, in_class, in_cluster, _ = _pair_counts(classes, clusters)
    return 2 * both / (in_class + in_cluster) if in_class + in_cluster else 1.0


def class_f_measure(classes: Labels, clusters: Labels) -> float:
    """Each class's F with the cluster that suits it best, weighted by the size of the class."""
    overlaps = _overlaps(classes, clusters)
    sizes = overlaps.sum(axis=1)
    best = (2 * overlaps / np.add.outer(sizes, overlaps.sum(axis=0))).max(axis=1)
    return float(best @ sizes / sizes.sum())


def v_measure(classes: Labels, clusters: Labels) -> float:
    """The harmonic mean of homogeneity and completeness."""
    overlaps = _overlaps(classes, clusters)
    of_classes, of_clusters = (_uncertainty(overlaps.sum(axis=n)[:, None]) for n in (1, 0))
    shared = of_classes - _uncertainty(overlaps)
    return max(2 * shared / (of_classes + of_clusters), 0) if of_classes + of_clusters else 1.0


def partition_entropy(memberships: Any) -> float:
    """How fuzzy items x clusters memberships are, from 0 (crisp) to 1 (uniform).

    Rows are scaled to sum to 1, and empty ones are left out.
    """
    table = np.asarray(memberships.toarray() if issparse(memberships) else memberships, float)
    if table.ndim != 2 or not (table >= 0).all():
        raise InputError("Memberships must be an items x clusters table of numbers, 0 or more.")
    table = table[table.sum(axis=1) > 0]
    if not len(table) or table.shape[1] < 2:
        return 0.0
    return _uncertainty((table / table.sum(axis=1, keepdims=True)).T) / log(table.shape[1])


def kappa(codes: Sequence[Any], themes: Sequence[Any]) -> float:
    """Pooled Cohen's kappa, after matching themes to codes one to one.

    Both arguments hold each text's labels. Uncoded texts and unmatched themes lower the score.
    """
    _check_lengths(codes, themes)
    gold, found = _table(codes), _table(themes)
    if not gold.nnz or not found.nnz:
        return 0.0
    chance = np.outer(gold.sum(axis=0), found.sum(axis=0)) / len(codes)
    surplus = (gold.T @ found).toarray() - chance
    pairs = linear_sum_assignment(surplus, maximize=True)
    room = gold.nnz + found.nnz - 2 * chance[pairs].sum()
    return float(2 * surplus[pairs].sum() / room) if room else 0.0


def _check_lengths(first: Sequence[object], second: Sequence[object]) -> None:
    if len(first) != len(second) or not len(first):
        raise InputError(
            f"There are labels for {len(first)} items and for {len(second)}. "
            "Give both for the same items, one or more."
        )


def _overlaps(classes: Labels, clusters: Labels) -> Floats:
    """Return classes x clusters counts."""
    _check_lengths(classes, clusters)
    first, second = (_table([[label] for label in labels]) for labels in (classes, clusters))
    return np.asarray((first.T @ second).toarray())


def _uncertainty(counts: Floats) -> float:
    """Return the entropy of the row given the column."""
    return float((entr(counts).sum() - entr(counts.sum(axis=0)).sum()) / counts.sum())


def _pair_counts(classes: Labels, clusters: Labels) -> list[float]:
    """Count the pairs in one class and one cluster, in one class, in one cluster, and in all."""
    overlaps = _overlaps(classes, clusters)
    groups = overlaps, overlaps.sum(axis=1), overlaps.sum(axis=0), overlaps.sum()
    return [float(np.sum(sizes * (sizes - 1) / 2)) for sizes in groups]


def _table(labels: Sequence[Any]) -> csr_array:
    columns: dict[Hashable, int] = {}
    cells = [
        (row, columns.setdefault(label, len(columns)))
        for row, item_labels in enumerate(labels)
        for label in (dict.fromkeys(item_labels) if _is_group(item_labels) else [item_labels])
    ]
    places = tuple(np.array(cells, np.int64).reshape(-1, 2).T)
    return csr_array((np.ones(len(cells)), places), (len(labels), len(columns)))


def _is_group(labels: object) -> bool:
    return isinstance(labels, Iterable) and not isinstance(labels, str)
