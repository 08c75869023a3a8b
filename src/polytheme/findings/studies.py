"""A study: a result and every figure that the outputs show of it."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

import numpy as np
from scipy.sparse import csr_array, triu

from polytheme.errors import InputError
from polytheme.findings import comparisons as compare
from polytheme.findings.audits import Audit, audit_checks
from polytheme.findings.corrected_shares import corrected_shares
from polytheme.findings.estimates import effective_size, shares, tally
from polytheme.findings.outcomes import Breakdown, Comparison, Rating, Subject, Weighting
from polytheme.findings.reliability import Reliability, measure
from polytheme.findings.variables import Column, Earlier, answer_weights
from polytheme.model.theme import Net, Theme
from polytheme.result.coded_rows import CodedRows


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Coded rows, their shares, and what differs between them."""

    result: CodedRows
    question: str
    noun: str  # "answer" or "document"
    wording: str | None  # the question in full
    sources: tuple[str, ...]  # a name for each row, or none
    summaries: Mapping[int, str]
    subjects: tuple[Subject, ...]  # the result's themes in their order, then the nets
    base: int  # the answers that shares are of
    together: Mapping[tuple[int, int], int]  # rows with both themes, by ids, commonest first
    weighting: Weighting | None
    breakdowns: tuple[Breakdown, ...]  # the groups, then the date
    rating: Rating | None
    earlier: Earlier | None
    moves: tuple[Comparison, ...]
    new: tuple[Theme, ...]
    findings: tuple[Comparison, ...]  # surest first
    tests: int
    reliability: Reliability

    @property
    def themes(self) -> tuple[Subject, ...]:
        """The subjects that are themes."""
        return self.subjects[: len(self.result.themes)]

    @property
    def nets(self) -> tuple[Subject, ...]:
        """The subjects that are nets."""
        return self.subjects[len(self.result.themes) :]

    @cached_property
    def headlines(self) -> tuple[Comparison, ...]:
        """The surest finding on each subject and column, since the others mostly repeat it."""
        best: dict[object, Comparison] = {}
        for finding in self.findings:
            best.setdefault((finding.subject, finding.column, finding.kind == "score"), finding)
        return tuple(best.values())

    def verdict(self, kind: str, subject: Subject, column: str = "", part: str = "") -> str:
        """Return "higher" or "lower" where a comparison is a finding, and else ""."""
        return self._verdicts.get((kind, subject, column, part), "")

    @cached_property
    def _verdicts(self) -> dict[tuple[str, Subject, str, str], str]:
        return {
            (finding.kind, finding.subject, finding.column, finding.part): (
                "higher" if finding.gap.difference > 0 else "lower"
            )
            for finding in self.findings
        }


def study(
    result: CodedRows,
    *,
    question: str,
    noun: str = "answer",
    wording: str | None = None,
    nets: Sequence[Net] = (),
    summaries: Mapping[int, str] = MappingProxyType({}),
    groups: Sequence[Column[str]] = (),
    date: Column[datetime.date] | None = None,
    score: Column[float] | None = None,
    weight: Column[float] | None = None,
    earlier: Earlier | None = None,
    new: Sequence[Theme] = (),
    sources: Sequence[str] = (),
    audit: Audit | None = None,
) -> Study:
    """Work out the shares, and test all comparisons together.

    Accuracy is measured on the model's checked answers, unless there is another `audit`.
    """
    rows = len(result.texts)
    for column in (*groups, date, score, weight, Column("sources", sources) if sources else None):
        if column and len(column.values) != rows:
            raise InputError(
                f"{column.name!r} has {len(column.values):,} values for {rows:,} rows. "
                "Give one value for each row."
            )
    audit = audit or audit_checks(result)
    sample = _sample(result, nets, weight, audit)
    base = int(np.count_nonzero(sample.weights))
    divided = [compare.by_group(sample, column) for column in groups]
    divided += [compare.by_date(sample, date)] if date else []
    rating = compare.by_score(sample, score) if score else None
    moves = []
    if earlier:
        moves = compare.by_wave(sample.subjects, rows if earlier.rows else result.answers, earlier)
    compared = [comparison for _, found in divided for comparison in found]
    findings, tests = compare.significant(
        [*compared, *(rating.comparisons if rating else ()), *moves]
    )
    size = effective_size(sample.weights)
    return Study(
        result=result,
        question=question,
        noun=noun,
        wording=wording,
        sources=tuple(sources),
        summaries=MappingProxyType(dict(summaries)),
        subjects=sample.subjects,
        base=base,
        together=MappingProxyType(_together(sample.marks, [theme.id for theme in result.themes])),
        weighting=Weighting(weight.name, size, result.answers - base) if weight else None,
        breakdowns=tuple(breakdown for breakdown, _ in divided),
        rating=rating,
        earlier=earlier,
        moves=tuple(moves),
        new=tuple(new),
        findings=findings,
        tests=tests,
        reliability=measure(audit, sample.subjects[: len(result.themes)]),
    )


def _sample(
    result: CodedRows, nets: Sequence[Net], weight: Column[float] | None, audit: Audit
) -> compare.Sample:
    place = {theme.id: n for n, theme in enumerate(result.themes)}
    named: list[tuple[str, int | None, tuple[int, ...]]] = [
        *((theme.name, theme.id, (theme.id,)) for theme in result.themes),
        *((net.name, None, tuple(id for id in net.themes if id in place)) for net in nets),
    ]
    members = _marks([themes for _, _, themes in named], place)
    marks = (_marks(result.labels, place) @ members.T).sign()
    weights = answer_weights(weight, result.answered)
    overall = shares(tally(marks, weights, np.zeros(len(weights), np.int64), 1))
    overall, corrected = corrected_shares(audit, members, weights, overall)
    counts = marks.sum(axis=0).astype(int).tolist()
    figures = zip(named, counts, compare.listed_shares(overall, 0), corrected.tolist(), strict=True)
    subjects = (Subject(*identity, n, share, done) for identity, n, share, done in figures)
    return compare.Sample(tuple(subjects), marks, weights)


def _marks(lists: Sequence[Sequence[int]], place: Mapping[int, int]) -> csr_array:
    """Return lists x themes, with 1 where the list holds the theme's id."""
    columns = np.array([place[id] for ids in lists for id in ids], np.int64)
    starts = np.cumsum([0, *map(len, lists)])
    return csr_array((np.ones(len(columns)), columns, starts), (len(lists), len(place)))


def _together(marks: csr_array, ids: Sequence[int]) -> dict[tuple[int, int], int]:
    themes = marks[:, : len(ids)]
    pairs = triu(themes.T @ themes, 1)
    order = np.lexsort((pairs.col, pairs.row, -pairs.data))
    return {(ids[pairs.row[n]], ids[pairs.col[n]]): int(pairs.data[n]) for n in order}
