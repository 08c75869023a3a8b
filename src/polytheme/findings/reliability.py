"""How well the coding agrees with a person's: kappa, precision and recall, with intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools
from polytheme.findings.audits import Audit, held_out
from polytheme.findings.outcomes import Subject
from polytheme.model.taught import FEWEST_CHECKED
from polytheme.progress import Progress, silent
from polytheme.result.coded_rows import CodedRows

type Interval = tuple[float, float]
_DRAWS = 1000


@dataclass(frozen=True)
class Agreement:
    """Each figure has a 95% interval. It is None where too few answers were checked to give it."""

    checked: int
    kappa: float | None
    interval: Interval | None  # of kappa
    precision: float | None  # the share of the model's labels that the person gave too
    precision_interval: Interval | None
    recall: float | None  # the share of the person's labels that the model gave too
    recall_interval: Interval | None


@dataclass(frozen=True)
class ThemeReliability(Agreement):
    """One theme's agreement, and its share of all answers."""

    name: str
    share: float  # corrected for coding error, if enough answers were checked
    share_interval: Interval


class Disagreement(NamedTuple):
    """A row, the themes that only the person gave it, and those that only the model did."""

    row: int
    missed: tuple[int, ...]
    extra: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Reliability(Agreement):
    """The agreement pooled over all themes, and then each theme's."""

    themes: Mapping[int, ThemeReliability]
    disagreements: tuple[Disagreement, ...]
    assumed_random: bool  # whether the checks were taken for a random sample without `to_check`
    blind: bool  # whether the person coded them without seeing the model's suggestions
    llm: Agreement | None  # with a language model's labels, which is no measure of accuracy

    def __repr__(self) -> str:
        if self.kappa is None or self.interval is None:
            return (
                f"<Reliability: unmeasured. Too few answers were checked at random: {self.checked} "
                f"of the {FEWEST_CHECKED} or more that it takes. Check result.to_check(100).>"
            )
        kappa = "{:.2f} ({:.2f} to {:.2f})".format(self.kappa, *self.interval)
        return f"<Reliability: kappa {kappa} on {self.checked:,} checked answers>"


def measure(audit: Audit, themes: Sequence[Subject]) -> Reliability:
    """Compare an audit's two codings. Intervals come from a Bayesian bootstrap of its rows."""
    ids = np.array([theme.id for theme in themes], np.int64)
    truth, found = audit.truth & audit.known, audit.predicted[audit.rows].toarray() & audit.known
    enough = (audit.known.sum(axis=0) >= FEWEST_CHECKED) & (audit.checked >= FEWEST_CHECKED)
    figures: list[list[Any]] = [[None] * 6] * (len(themes) + 1)
    if enough.any():
        cells = np.hstack([truth & found, found & ~truth, truth & ~found, audit.known])
        figures = _figures(cells & np.tile(enough, 4))
    each = {}
    for theme, row, known in zip(themes, figures, audit.known.T, strict=False):
        checked, share = min(int(known.sum()), audit.checked), theme.share
        values: list[Any] = [checked, *row, theme.name, share.value, (share.low, share.high)]
        each[theme.themes[0]] = ThemeReliability(*values)
    disagreements = sorted(
        Disagreement(row, (*ids[wanted & ~given].tolist(),), (*ids[given & ~wanted].tolist(),))
        for row, wanted, given in zip(audit.rows.tolist(), truth, found, strict=True)
        if (wanted != given).any()
    )
    values = [
        audit.checked,
        *figures[-1],
        MappingProxyType(each),
        tuple(disagreements),
        audit.assumed,
        audit.blind,
        audit.llm and _pooled(measure(audit.llm, themes)),
    ]
    return Reliability(*values)


def _pooled(reliability: Reliability) -> Agreement:
    return Agreement(*(getattr(reliability, field.name) for field in fields(Agreement)))


def gain_from_doubling(
    result: CodedRows, audit: Audit, themes: Sequence[Subject], progress: Progress = silent
) -> float | None:
    """Return how much higher kappa is than with half of the checks, on the same answers."""
    audit = audit._replace(llm=None)
    if (kappa := measure(audit, themes).kappa) is None:
        return None
    halved = audit._replace(predicted=held_out(result, progress, count=2))
    return kappa - (measure(halved, themes).kappa or 0)


def _figures(cells: Bools) -> list[list[Any]]:
    """Return the three figures and their intervals for each theme, and then for all together."""
    # Rows that are alike are drawn together, so that many rows take no more memory than few.
    _, first, counts = np.unique(np.packbits(cells, axis=1), True, False, True, axis=0)
    rng, table = np.random.default_rng(0), csr_array(cells[first])
    draws = np.vstack(
        [
            counts @ table,
            *(rng.gamma(counts, size=(50, len(counts))) @ table for _ in range(_DRAWS // 50)),
        ]
    )
    both, extra, missed, base = np.array(np.hsplit(draws, 4))
    chance = (both + extra) * (both + missed) / np.maximum(base, 1e-9)
    sums = np.array([np.c_[t, t.sum(axis=1)] for t in (both, extra, missed, chance)])
    # Half a case of each kind (Jeffreys's prior) keeps few or flawless checks from looking certain.
    sums[:3, 1:] += rng.gamma(0.5, size=sums[:3, 1:].shape)
    both, extra, missed, chance = sums
    ratios = [
        (2 * (both - chance), 2 * (both - chance) + extra + missed),
        (both, both + extra),
        (both, both + missed),
    ]
    figures: list[list[Any]] = [[] for _ in both[0]]
    for top, bottom in ratios:
        values = (top / np.maximum(bottom, 1e-9)).clip(-1, 1)
        lows, highs = np.quantile(values[1:], [0.025, 0.975], axis=0).tolist()
        for row, value, low, high, size in zip(
            figures, values[0].tolist(), lows, highs, bottom[0], strict=True
        ):
            row += [value, (min(low, value), max(high, value))] if size > 1e-9 else [None, None]
    return figures
