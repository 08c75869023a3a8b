"""The report on a study: choose what to show, and in what order."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, zip_longest

from polytheme.findings import Study, study
from polytheme.findings.comparisons import FEWEST
from polytheme.findings.outcomes import Breakdown, Comparison, Segment, Subject
from polytheme.output.accuracy import named, shown
from polytheme.output.pages.answers import answer_data, uncoded_samples
from polytheme.output.pages.render import embed, generate, render
from polytheme.result.coded_rows import CodedRows

# These limit how many items each section of the report shows. The workbook has the rest.
_HEADLINES, _SUBJECTS, _CHARTS, _SEGMENTS, _PAIRED, _SAMPLES = 5, 20, 12, 21, 12, 6


def themes_page(study: Study) -> Iterator[str]:
    """Yield the pieces of the report, which is one HTML file."""
    ranked = _ranked(study.themes)
    scores = study.rating.comparisons if study.rating else ()
    return generate(
        "report.html",
        study=study,
        ranked=ranked,
        leaders=_leaders(ranked),
        several=sum(len(labels) > 1 for labels in study.result.labels),
        nets=_ranked(study.nets),
        by_id={subject.id: subject for subject in study.themes},
        details={theme.id: theme for theme in study.result.themes},
        headlines=_varied(study.headlines)[:_HEADLINES],
        breakdowns=[_breakdown(study, breakdown) for breakdown in study.breakdowns],
        scores=_gaps(study, scores),
        moves=_gaps(study, study.moves),
        paired=_paired(study, ranked),
        samples=uncoded_samples(study, _SAMPLES),
        agreements=[(id, name, shown(a)) for id, name, a in named(study.reliability)],
        data=embed(answer_data(study)),
    )


def notebook_html(result: CodedRows) -> str:
    """Return the themes as a table without scripts."""
    plain_study = study(result, question="")
    details = {theme.id: theme for theme in result.themes}
    return render(
        "notebook.html", study=plain_study, ranked=_ranked(plain_study.themes), details=details
    )


def _ranked(subjects: Sequence[Subject]) -> list[Subject]:
    return sorted(subjects, key=lambda subject: -subject.share.value)


def _leaders(ranked: Sequence[Subject]) -> Sequence[Subject]:
    """Return the first one, two or three themes, if their intervals lie above all the others."""
    for count, (last, following) in enumerate(pairwise(ranked[:4]), 1):
        if last.share.low > following.share.high:
            return ranked[:count]
    return ranked if len(ranked) == 1 else ()


def _varied(findings: Sequence[Comparison]) -> list[Comparison]:
    """Take each column's findings in turn, so that one column does not fill the summary."""
    columns: dict[str, list[Comparison]] = {}
    for finding in findings:
        columns.setdefault(finding.column, []).append(finding)
    return list(filter(None, chain(*zip_longest(*columns.values()))))


def _chosen(study: Study, column: str, largest: int) -> list[Subject]:
    """Return the nets, the largest themes, and any other with a finding on this column."""
    found = {finding.subject for finding in study.findings if finding.column == column}
    themes = [
        subject
        for n, subject in enumerate(_ranked(study.themes))
        if n < largest or subject in found
    ]
    return [*themes, *_ranked(study.nets)]


def _breakdown(study: Study, breakdown: Breakdown) -> dict[str, object]:
    subjects = _chosen(study, breakdown.column, _CHARTS if breakdown.period else _SUBJECTS)
    places = [study.subjects.index(subject) for subject in subjects]
    segments: Sequence[Segment] = breakdown.segments
    if not breakdown.period:
        found = {finding.part for finding in study.findings if finding.column == breakdown.column}
        first = sorted(segments, key=lambda segment: segment.name not in found)[:_SEGMENTS]
        segments = sorted(first, key=lambda segment: (-segment.base, segment.name))
    return {
        "of": breakdown,
        "segments": segments,
        "rows": list(zip(subjects, places, strict=True)),
        "theme_top": _top(segments, [n for n in places if n < len(study.themes)]),
        "net_top": _top(segments, places),
        "trends": {
            finding.subject: finding
            for finding in study.findings
            if finding.kind == "trend" and finding.column == breakdown.column
        },
    }


def _top(segments: Sequence[Segment], places: Sequence[int]) -> float:
    """Return the top of a chart's scale, ignoring tiny segments, whose shares are unreliable."""
    sound = [segment for segment in segments if segment.base >= FEWEST] or segments
    highest = max((segment.shares[n].value for segment in sound for n in places), default=0)
    return min((math.floor(highest * 22) + 1) / 20, 1)


def _gaps(study: Study, comparisons: Sequence[Comparison]) -> dict[str, object]:
    chosen = set(_chosen(study, comparisons[0].column, _SUBJECTS)) if comparisons else set()
    rows = [comparison for comparison in comparisons if comparison.subject in chosen]
    sound = [comparison for comparison in rows if comparison.gap.base >= FEWEST] or rows
    reach = max((max(-comparison.gap.low, comparison.gap.high) for comparison in sound), default=0)
    return {
        "rows": sorted(rows, key=lambda comparison: -comparison.gap.difference),
        "reach": reach or 1,
        "hidden": len(comparisons) - len(rows),
    }


def _paired(study: Study, ranked: Sequence[Subject]) -> list[Subject]:
    """Return the themes of the commonest pairs, largest first."""
    ids = list(dict.fromkeys(chain(*study.together)))[:_PAIRED]
    return [subject for subject in ranked if subject.id in ids]
