"""The learner's regressions: ridge with leave-one-out scores in closed form, and logistic."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Bools, Floats, Ints
from polytheme.clustering.ridge import ridge, ridge_operator
from polytheme.learning.features import Inputs

_WORD_WEIGHT = 0.75  # of the words among the inputs, beside about 1 for the vector
_GRID = 2**18
# Means are taken as if there were this many more rows of zeros. The mean of a few rows is mostly
# what they have in common, which is the very thing to learn.
_SHRINKAGE = 5


class _System(NamedTuple):
    """The part of a regression that codes share if they are known for the same rows."""

    codes: Ints
    rows: Ints
    mean: Floats
    solve: Callable[[Floats], Floats]  # turns targets into slopes
    leave_out: list[tuple[Ints, Floats]]  # for texts of one size: their rows, and (I - hat)^-1


class Regression:
    """Ridge regression of all codes on the same inputs, for any targets."""

    def __init__(self, inputs: Inputs, sizes: Ints | None, known: Bools, penalty: float) -> None:
        """`known` is rows x codes. `sizes` counts each text's rows, if texts are to be left out."""
        words, count = inputs.words.astype(np.float64), max(len(known), 1)
        spread = np.sqrt(np.square(words - words.sum(axis=0) / count).sum() / count + 0.3)
        widths = inputs.vectors.shape[1], words.shape[1]
        self._scale = np.repeat([1, _WORD_WEIGHT / spread], widths)
        self._table = np.hstack([inputs.vectors, words]) * self._scale
        self._cosines = inputs.cosines
        patterns: dict[bytes, list[int]] = {}
        for code in np.flatnonzero(known.any(axis=0)).tolist():
            patterns.setdefault(known[:, code].tobytes(), []).append(code)
        self._systems = [
            self._system(np.array(codes), known[:, codes[0]], sizes, penalty)
            for codes in patterns.values()
        ]

    def _system(self, codes: Ints, known: Bools, sizes: Ints | None, penalty: float) -> _System:
        rows = np.flatnonzero(known)
        mean = self._table[rows].sum(axis=0) / (len(rows) + _SHRINKAGE)
        table = self._table[rows] - mean
        if sizes is None:  # then one solve for the targets is far quicker than the operator
            return _System(codes, rows, mean, partial(ridge, table, penalty=penalty), [])
        operator, leave_out = ridge_operator(table, penalty), list[tuple[Ints, Floats]]()
        sizes = sizes[known[np.cumsum(sizes) - 1]]
        for size in np.unique(sizes).tolist():
            blocks = (np.cumsum(sizes) - size)[sizes == size, None] + np.arange(size)
            hat = table[blocks] @ operator.T[blocks].transpose(0, 2, 1)
            leave_out.append((blocks, np.linalg.inv(np.eye(size) - hat)))
        return _System(codes, rows, mean, operator.__matmul__, leave_out)

    def fit(self, targets: Floats, prior: Floats) -> tuple[Floats, Floats]:
        """Learn what is left of the targets after the cosines, whose slopes are the `prior`.

        Return slopes for `Inputs.score`, and each row's score by a regression without its text.
        """
        width = self._table.shape[1]
        slopes = np.zeros((width + len(prior) + 1, targets.shape[1]))
        slopes[width:-1] = prior[:, None]
        scores = np.tensordot(prior, self._cosines, 1)
        for codes, rows, mean, solve, leave_out in self._systems:
            cells = np.ix_(rows, codes)
            left = targets[cells] - scores[cells]
            offset = left.sum(axis=0) / (len(rows) + _SHRINKAGE)
            fitted = solve(left - offset)
            slopes[:width, codes] = fitted * self._scale[:, None]
            slopes[-1, codes] = offset - mean @ fitted
            scores[:, codes] += self._table @ fitted + slopes[-1, codes]
            errors = targets[cells] - scores[cells]
            for blocks, inverses in leave_out:
                errors[blocks] = inverses @ errors[blocks]
            scores[cells] = targets[cells] - errors
        return (np.rint(slopes * _GRID) / _GRID).astype(np.float32), scores


def logistic(inputs: Floats, labels: Floats, start: Floats, penalties: Floats) -> Floats:
    """Fit a logistic regression whose slopes are penalised for leaving their `start`."""

    def loss(slopes: Floats) -> float:
        odds = inputs @ slopes
        return float(
            np.logaddexp(0, odds).sum() - labels @ odds + penalties @ (slopes - start) ** 2 / 2
        )

    slopes, before = start, loss(start)
    for _ in range(8):  # Newton's method
        chances = 1 / (1 + np.exp(-np.clip(inputs @ slopes, -30, 30)))
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + np.diag(penalties)
        gradient = inputs.T @ (chances - labels) + penalties * (slopes - start)
        step = np.linalg.solve(curvature, gradient)
        # A full step can overshoot where the labels are nearly separable.
        while (after := loss(slopes - step)) > before + 1e-9:
            step /= 2
        slopes = slopes - step
        if before - after < 0.01:
            break
        before = after
    return slopes
