"""A study: a result and every figure that the outputs show of it."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array, triu

from polytheme.errors import InputError
from polytheme.findings import comparisons as compare
from polytheme.findings.audits import Audit, audit_checks
from polytheme.findings.corrected_shares import corrected_shares
from polytheme.findings.estimates import effective_size, overall_shares
from polytheme.findings.opinions import find_sides
from polytheme.findings.outcomes import (
    Breakdown,
    Comparison,
    Driver,
    Opinion,
    Rating,
    Subject,
    Weighting,
)
from polytheme.findings.reliability import Reliability, measure
from polytheme.findings.variables import Column, Earlier, Group, answer_weights
from polytheme.model.theme import Net, Theme
from polytheme.result.coded_rows import CodedRows


class Heading(NamedTuple):
    """What a report says of its input."""

    title: str | None = None
    name: str = ""  # of the file
    rows: Sequence[int | str] = ()  # each row's number in that file, or the user's id for it
    has_ids: bool = False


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
    opinions: Mapping[Subject, Opinion]  # empty where sentiment is left out
    heading: Heading
    missing_notes: Mapping[str, str]  # by column: which missing-value codes were left out

    @cached_property
    def general(self) -> tuple[Subject, ...]:
        """The themes that have no subject, which are listed apart."""
        return tuple(
            s for s, theme in zip(self.themes, self.result.themes, strict=True) if theme.general
        )

    @cached_property
    def outline(self) -> tuple[tuple[Subject, tuple[Subject, ...]], ...]:
        """Each net with its themes, and each other theme with none. The largest come first."""
        ranked = sorted(self.subjects, key=lambda s: (s in self.general, -s.share.value))
        netted = {id for net in self.nets for id in net.themes}
        return tuple(
            (top, tuple(s for s in ranked if top.id is None and s.id in top.themes))
            for top in ranked
            if top.id not in netted
        )

    def _most(self, side: Literal["praise", "complaints"]) -> list[Subject]:
        """Return the themes that are praised, or complained of, the commonest first."""
        sizes = {s: getattr(self.opinions[s], side).value for s in self.themes if self.opinions}
        found = (s for s in sizes if sizes[s] and s not in self.general)
        return sorted(found, key=lambda subject: -sizes[subject])

    @cached_property
    def praised(self) -> list[Subject]:
        """The themes with most praise, less those that have over three times as many complaints."""
        sides = ((s, self.opinions[s]) for s in self._most("praise"))
        return [s for s, said in sides if 3 * said.praise.value >= said.complaints.value]

    @cached_property
    def to_fix(self) -> list[tuple[Subject, Driver | None]]:
        """The themes with complaints: first those that surely cost the score most, then by size."""
        drivers = self.rating.drivers if self.rating else ()
        sure = {d.subject: d for d in drivers if d.cost > 0 and d.low * d.high > 0}
        return [(s, sure.get(s)) for s in dict.fromkeys([*sure, *self._most("complaints")])]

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
        # A net's finding mostly repeats that of one of its themes.
        found = {(f.subject.id, f.column, f.part) for f in best.values()}
        return tuple(
            f
            for f in best.values()
            if f.subject.id is not None
            or found.isdisjoint((id, f.column, f.part) for id in f.subject.themes)
        )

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
    groups: Sequence[Column[Group]] = (),
    date: Column[datetime.date] | None = None,
    score: Column[float] | None = None,
    weight: Column[float] | None = None,
    earlier: Earlier | None = None,
    new: Sequence[Theme] = (),
    sources: Sequence[str] = (),
    audit: Audit | None = None,
    heading: Heading | None = None,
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
    # "Great hotel" only restates the score, so holding it fixed would hide what lies behind it.
    subjects = [place for place, theme in enumerate(result.themes) if not theme.general]
    rating = compare.by_score(sample, score, subjects) if score else None
    moves = []
    if earlier:
        moves = compare.by_wave(sample, rows if earlier.rows else result.answers, earlier)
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
        together=MappingProxyType(
            _together(sample.marks[:, subjects], [result.themes[n].id for n in subjects])
        ),
        weighting=Weighting(weight.name, size, result.answers - base) if weight else None,
        breakdowns=tuple(breakdown for breakdown, _ in divided),
        rating=rating,
        earlier=earlier,
        moves=tuple(moves),
        new=tuple(new),
        findings=findings,
        tests=tests,
        reliability=measure(audit, sample.subjects[: len(result.themes)]),
        opinions=dict(zip(sample.subjects, sample.opinions(), strict=False)),
        heading=heading or Heading(rows=sources),
        missing_notes={column.name: column.note for column in (score, weight) if column},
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
    overall = overall_shares(marks, weights)
    overall, corrected = corrected_shares(audit, members, weights, overall)
    counts = marks.sum(axis=0).astype(int).tolist()
    figures = zip(named, counts, compare.listed_shares(overall, 0), corrected.tolist(), strict=True)
    subjects = (Subject(*identity, n, share, done) for identity, n, share, done in figures)
    sides = find_sides(result, members) if result.has_sentiment else None
    return compare.Sample(tuple(subjects), marks, weights, sides)


def _marks(lists: Sequence[Sequence[int]], place: Mapping[int, int]) -> csr_array:
    """Return lists x themes, with 1 where the list holds the theme's id."""
    columns = np.array([place[id] for ids in lists for id in ids], np.int64)
    starts = np.cumsum([0, *map(len, lists)])
    return csr_array((np.ones(len(columns)), columns, starts), (len(lists), len(place)))


def _together(themes: csr_array, ids: Sequence[int]) -> dict[tuple[int, int], int]:
    pairs = triu(themes.T @ themes, 1)
    order = np.lexsort((pairs.col, pairs.row, -pairs.data))
    return {(ids[pairs.row[n]], ids[pairs.col[n]]): int(pairs.data[n]) for n in order}
