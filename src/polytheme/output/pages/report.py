"""The report on a study: choose what to show, and in what order."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, pairwise, zip_longest

from polytheme.findings import Study, study
from polytheme.findings.comparisons import FEWEST
from polytheme.findings.outcomes import Breakdown, Comparison, Segment, Subject
from polytheme.language.whole_sentences import whole_sentences
from polytheme.model.theme import Theme
from polytheme.output.accuracy import named, shown
from polytheme.output.pages.answers import answer_data, sourced, uncoded_samples
from polytheme.output.pages.links import Links, named_segments
from polytheme.output.pages.render import embed, generate, render
from polytheme.result.coded_rows import CodedRows

# These limit how many items each section of the report shows. The workbook has the rest.
_HEADLINES, _SUBJECTS, _CHARTS, _SEGMENTS, _PAIRED, _SAMPLES = 5, 20, 12, 21, 12, 6


def themes_page(study: Study) -> Iterator[str]:
    """Yield the pieces of the report, which is one HTML file."""
    ranked = sorted(_ranked(study.themes), key=lambda subject: subject in study.general)
    scores = study.rating.comparisons if study.rating else ()
    return generate(
        "report.html",
        study=study,
        ranked=ranked,
        leaders=_leaders([subject for subject in ranked if subject not in study.general]),
        links=Links(study),
        today=date.today(),
        praised=[(subject, None) for subject in study.praised],
        by_id={subject.id: subject for subject in study.themes},
        cards={theme.id: _card(study, theme) for theme in study.result.themes},
        headlines=_varied(study)[:_HEADLINES],
        breakdowns=[_breakdown(study, *numbered) for numbered in enumerate(study.breakdowns, 1)],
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


def _card(study: Study, theme: Theme) -> dict[str, object]:
    summary = study.summaries.get(theme.id, "")
    sentences = [summary[start:end] for start, end in whole_sentences(summary)]
    quotes = [quote for quote in theme.examples if quote not in summary][:3]
    said = {
        "summary": sourced(study, theme.id, sentences),
        "quotes": sourced(study, theme.id, quotes),
    }
    return {"theme": theme, **said}


def _leaders(ranked: Sequence[Subject]) -> Sequence[Subject]:
    """Return the first one, two or three themes, if their intervals lie above all the others."""
    for count, (last, following) in enumerate(pairwise(ranked[:4]), 1):
        if last.share.low > following.share.high:
            return ranked[:count]
    return ranked if len(ranked) == 1 else ()


def _varied(study: Study) -> list[Comparison]:
    """Take each column's findings in turn, so that one column does not fill the summary."""
    columns: dict[str, list[Comparison]] = {}
    for finding in study.headlines:
        # With sentiment, what to fix first already says how the themes go with the score.
        if not (finding.subject in study.general or (study.opinions and finding.kind == "score")):
            columns.setdefault(finding.column, []).append(finding)
    return list(filter(None, chain(*zip_longest(*columns.values()))))


def _chosen(study: Study, column: str, largest: int) -> list[Subject]:
    """Return the nets, the largest themes, and any other with a finding on this column."""
    found = {finding.subject for finding in study.findings if finding.column == column}
    kept = {*_ranked(study.themes)[:largest], *found, *study.nets}
    return [s for top, members in study.outline for s in (top, *members) if s in kept]


def _breakdown(study: Study, number: int, breakdown: Breakdown) -> dict[str, object]:
    subjects = _chosen(study, breakdown.column, _CHARTS if breakdown.period else _SUBJECTS)
    places = [study.subjects.index(subject) for subject in subjects]
    named = named_segments(breakdown)
    segments = [segment for _, segment in named]
    if not breakdown.period:
        found = {finding.part for finding in study.findings if finding.column == breakdown.column}
        first = sorted(segments, key=lambda segment: segment.name not in found)[:_SEGMENTS]
        segments = sorted(first, key=lambda segment: (-segment.base, segment.name))
    return {
        "of": breakdown,
        "number": number,
        "named": named,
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
