"""Compare subjects between segments, over time, on a score and between waves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats
from polytheme.findings import estimates
from polytheme.findings.estimates import (
    Gaps,
    Shares,
    overall_shares,
    plain_shares,
    share_gaps,
    shares,
    tally,
)
from polytheme.findings.opinions import Sides, find_drivers
from polytheme.findings.outcomes import (
    Breakdown,
    Comparison,
    Gap,
    Kind,
    Opinion,
    Rating,
    Segment,
    Share,
    Subject,
)
from polytheme.findings.periods import periods
from polytheme.findings.variables import Column, Earlier, Group, Parts, numbers, segments

FEWEST = 10  # a comparison is tested only with this many answers on each side


@dataclass(frozen=True)
class Sample:
    """Coded rows, as arrays."""

    subjects: tuple[Subject, ...]
    marks: csr_array  # rows x subjects, 0 or 1
    weights: Floats  # 0 for a row that is left out of every share
    sides: Sides | None = None  # unless sentiment is left out

    def opinions(self) -> tuple[Opinion, ...]:
        """Return how each subject is spoken of."""
        if self.sides is None:
            return ()
        praised, blamed, mixed, every = (
            marks.sum(axis=0).astype(int)
            for marks in (*self.sides, self.sides.praise * self.sides.complaints, self.marks)
        )
        counts = praised - mixed, blamed - mixed, every - praised - blamed + mixed, mixed
        figures = (listed_shares(overall_shares(side, self.weights), 0) for side in self.sides)
        return tuple(map(Opinion, *(count.tolist() for count in counts), *figures, strict=False))


def listed_shares(table: Shares, part: int) -> tuple[Share, ...]:
    """Return one part's shares as records."""
    counts = (field[part].astype(int).tolist() for field in (table.mentions, table.base))
    figures = (field[part].tolist() for field in (table.value, table.low, table.high))
    return tuple(map(Share, *counts, *figures, strict=False))


def by_group(sample: Sample, column: Column[Group]) -> tuple[Breakdown, list[Comparison]]:
    """Return the shares by segment, and compare each segment with the answers outside it."""
    parts = segments(column, sample.weights > 0)
    breakdown, sums = _breakdown(sample, column.name, parts)
    found = list(_against_rest(sample, breakdown, sums))
    if len(parts.names) == 2 and not breakdown.overlaps:
        # With two segments, both comparisons are the same test. Keep only the one that is stated
        # from the segment with the higher share.
        pairs = zip(found[: len(sample.subjects)], found[len(sample.subjects) :], strict=True)
        found = [a if a.gap.difference >= 0 else b for a, b in pairs]
    return breakdown, found


def by_date(sample: Sample, column: Column[date]) -> tuple[Breakdown, list[Comparison]]:
    """Return the shares by period, and the comparisons over time.

    The later half is compared with the earlier half. With three periods or more, each period is
    also compared with all the others together.
    """
    length, parts = periods(column, sample.weights > 0)
    breakdown, sums = _breakdown(sample, column.name, parts)
    breakdown = breakdown._replace(period=length)
    if len(parts.names) < 2:
        return breakdown, []
    running = np.cumsum([segment.base for segment in breakdown.segments])
    cut = int(np.abs(running[:-1] - running[-1] / 2).argmin()) + 1
    earlier, later = (shares(half.sum(axis=2)) for half in np.split(sums, [cut], axis=2))
    spans = _span(parts.names[cut:]), _span(parts.names[:cut])
    found = _listed("trend", sample.subjects, column.name, share_gaps(later, earlier), *spans)
    if len(parts.names) > 2:
        found += _against_rest(sample, breakdown, sums)
    return breakdown, found


def by_score(sample: Sample, column: Column[float], themes: Sequence[int]) -> Rating:
    """Compare the mean score of the answers with each subject and without it.

    Complaints are linked to the score for the subjects at the places `themes`.
    """
    scores = numbers(column)
    used = (sample.weights > 0) & np.isfinite(scores)
    gaps = estimates.mean_gaps(sample.marks, sample.weights, scores)
    found = _listed("score", sample.subjects, column.name, gaps)
    return Rating(
        column.name,
        int(used.sum()),
        float(np.average(scores[used], weights=sample.weights[used])) if used.any() else None,
        int((sample.weights > 0).sum() - used.sum()),
        tuple(
            comparison for comparison in found if comparison.gap.base and comparison.gap.other_base
        ),
        find_drivers(sample.sides, sample.subjects, themes, sample.weights, scores)
        if sample.sides
        else (),
    )


def by_wave(sample: Sample, base: int, earlier: Earlier) -> list[Comparison]:
    """Compare shares with those of the earlier wave. They are weighted if that wave's are."""
    places = [n for n, subject in enumerate(sample.subjects) if subject.id in earlier.counts]
    if not (base and earlier.base and places):
        return []
    subjects = [sample.subjects[n] for n in places]
    ids = [subject.id for subject in subjects if subject.id is not None]
    if earlier.tallies is None:
        now = plain_shares(np.array([subject.rows for subject in subjects], np.float64), base)
        before = plain_shares(
            np.array([earlier.counts[id] for id in ids], np.float64), earlier.base
        )
    else:
        now = overall_shares(sample.marks[:, places], sample.weights)
        before = shares(np.stack([earlier.tallies[id] for id in ids], axis=-1)[:, :, None])
    return _listed("wave", subjects, "", share_gaps(now, before))


def significant(comparisons: Sequence[Comparison]) -> tuple[tuple[Comparison, ...], int]:
    """Test the comparisons as one family. Return the findings, surest first, and the test count."""
    tested = [
        comparison
        for comparison in comparisons
        if min(comparison.gap.base, comparison.gap.other_base) >= FEWEST
    ]
    found = compress(
        tested, estimates.discoveries(np.array([comparison.gap.p for comparison in tested]))
    )
    return tuple(sorted(found, key=lambda comparison: comparison.gap.p)), len(tested)


def _breakdown(sample: Sample, column: str, parts: Parts) -> tuple[Breakdown, Floats]:
    """Return the shares in each part, and the tally that they are from."""
    rows, places = parts.pairs()
    sums, *sides = (
        tally(marks[rows], sample.weights[rows], places, len(parts.names))
        for marks in (sample.marks, *(sample.sides or ()))
    )
    tables, listed_segments = [shares(table) for table in (sums, *sides)], []
    for n, name in enumerate(parts.names):
        weights = sample.weights[rows[places == n]]
        size = estimates.effective_size(weights)
        listed_segments.append(
            Segment(name, len(weights), size, *(listed_shares(table, n) for table in tables))
        )
    missing = int(np.count_nonzero(sample.weights)) - sum(map(bool, parts.places))
    return Breakdown(column, tuple(listed_segments), missing, tuple(parts.places)), sums


def _against_rest(sample: Sample, breakdown: Breakdown, sums: Floats) -> Iterator[Comparison]:
    # An answer that is in several segments counts once in the whole.
    placed = np.array([0 if places else -1 for places in breakdown.places], np.int64)
    whole = tally(sample.marks, sample.weights, placed, 1)[:, :, 0]
    for n, segment in enumerate(breakdown.segments):
        gaps = share_gaps(shares(sums[:, :, n]), shares(whole - sums[:, :, n]))
        yield from _listed(breakdown.kind, sample.subjects, breakdown.column, gaps, segment.name)


def _listed(
    kind: Kind, subjects: Sequence[Subject], column: str, gaps: Gaps, *parts: str
) -> list[Comparison]:
    rows = zip(subjects, *(field.ravel().tolist() for field in gaps), strict=True)
    return [
        Comparison(kind, subject, column, Gap(value, int(n), other, int(m), *rest), *parts)
        for subject, value, n, other, m, *rest in rows
    ]


def _span(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"
