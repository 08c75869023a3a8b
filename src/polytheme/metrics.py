"""Measures of agreement between two codings of the same texts."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from polytheme.errors import InputError


def kappa(codes: Sequence[Iterable[Hashable]], themes: Sequence[Iterable[Hashable]]) -> float:
    """Pooled Cohen's kappa, after matching themes to codes one to one.

    Both arguments hold each text's labels. Uncoded texts and unmatched themes cost.
    """
    if len(codes) != len(themes):
        raise InputError(f"kappa got labels for {len(codes)} texts and for {len(themes)}.")
    gold, found = _table(codes), _table(themes)
    if not gold.nnz or not found.nnz:
        return 0.0
    chance = np.outer(gold.sum(axis=0), found.sum(axis=0)) / len(codes)
    surplus = (gold.T @ found).toarray() - chance
    pairs = linear_sum_assignment(surplus, maximize=True)
    room = gold.nnz + found.nnz - 2 * chance[pairs].sum()
    return float(2 * surplus[pairs].sum() / room) if room else 0.0


def _table(labels: Sequence[Iterable[Hashable]]) -> csr_array:
    columns: dict[Hashable, int] = {}
    cells = [
        (row, columns.setdefault(label, len(columns)))
        for row, own in enumerate(labels)
        for label in ([own] if isinstance(own, str) else dict.fromkeys(own))
    ]
    places = tuple(np.array(cells, np.int64).reshape(-1, 2).T)
    return csr_array((np.ones(len(cells)), places), (len(labels), len(columns)))
