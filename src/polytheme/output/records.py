"""A study as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from polytheme.findings import Study, wording
from polytheme.findings.outcomes import Breakdown, Comparison, Driver, Opinion, Share, Subject
from polytheme.model.tones import LABELS
from polytheme.output.accuracy import reliability_record
from polytheme.output.pieces import json_pieces

Record = dict[str, Any]


def to_json(study: Study) -> Iterator[str]:
    """Yield the pieces of one line of JSON, with a row for each input record."""
    result = study.result
    themes = [
        {**asdict(theme), **_overall(study, subject)}
        | ({"summary": study.summaries[theme.id]} if theme.id in study.summaries else {})
        for theme, subject in zip(result.themes, study.themes, strict=True)
    ]
    head = {"question": study.question, "answers": result.answers, "themes": themes}
    return json_pieces({**head, **dict(_extras(study)), "rows": _rows(study)})


def _rows(study: Study) -> Iterator[Record]:
    result, nets = study.result, study.nets
    for row, (text, labels) in enumerate(zip(result.texts, result.labels, strict=True)):
        evidence = [item._asdict() for item in result.evidence(row)]
        record = {
            "text": text,
            "themes": labels,
            "status": result.status[row],
            "evidence": evidence,
        }
        if study.opinions:
            judged = result.sentiment(row).items()
            record["sentiment"] = [{"theme": id, **found._asdict()} for id, found in judged]
        if nets:
            record["nets"] = [net.name for net in nets if any(id in net.themes for id in labels)]
        if study.sources:
            record["source"] = study.sources[row]
        yield record


def _extras(study: Study) -> Iterator[tuple[str, object]]:
    """Yield the keys and values of the optional parts, such as nets, breakdowns and findings."""
    if study.wording:
        yield "wording", study.wording
    yield "reliability", reliability_record(study)
    yield "methods", wording.methods_note(study)
    if study.nets:
        nets = [{"name": s.name, "themes": s.themes, **_overall(study, s)} for s in study.nets]
        yield "nets", nets
    if study.weighting:
        yield "weight", {**study.weighting._asdict(), "base": study.base}
    if study.breakdowns:
        yield "breakdowns", [_breakdown(study, breakdown) for breakdown in study.breakdowns]
    if study.rating:
        compared = [_comparison(study, comparison) for comparison in study.rating.comparisons]
        drivers = [_driver(driver) for driver in study.rating.drivers]
        yield "score", {**study.rating._asdict(), "comparisons": compared, "drivers": drivers}
    if study.earlier:
        yield "moved", [_comparison(study, move) for move in study.moves]
    if study.earlier or study.new:
        new = [{"name": t.name, "count": t.count, "examples": t.examples} for t in study.new]
        yield "new", new
    if wording.tests_note(study):
        yield "tests", study.tests
        found = [
            {**_comparison(study, finding), "text": wording.claim(finding)}
            for finding in study.findings
        ]
        yield "findings", found


def _overall(study: Study, subject: Subject) -> Record:
    plain = round(subject.rows / max(study.result.answers, 1), 4)
    weighted = {"weighted_share": round(subject.share.value, 4)} if study.weighting else {}
    corrected = {"corrected_share": round(subject.share.value, 4)} if subject.corrected else {}
    return {
        "count": subject.rows,
        "share": plain,
        **weighted,
        **corrected,
        **_interval(subject.share),
        **({"sentiment": _tones(study.opinions[subject])} if study.opinions else {}),
    }


def _tones(opinion: Opinion) -> Record:
    counts = {label: getattr(opinion, label) for label in LABELS}
    return counts | _sides(opinion.praise, opinion.complaints)


def _sides(*shares: Share) -> Record:
    figures = ({"count": s.mentions, "share": round(s.value, 4), **_interval(s)} for s in shares)
    return dict(zip(("praise", "complaints"), figures, strict=False))


def _driver(driver: Driver) -> Record:
    effect, low, high, cost = (round(figure, 4) for figure in driver[2:])
    figures = {"effect": effect, "interval": [low, high], "cost": cost}
    return {**_subject(driver.subject), "complaints": driver.complaints, **figures}


def _interval(share: Share) -> Record:
    return {"interval": [round(share.low, 4), round(share.high, 4)]}


def _subject(subject: Subject) -> Record:
    return {"net": subject.name} if subject.id is None else {"theme": subject.id}


def _breakdown(study: Study, breakdown: Breakdown) -> Record:
    segments = []
    for name, base, effective, shares, *sides in breakdown.segments:
        listed = [
            {**_subject(subject), "count": share.mentions, "share": round(share.value, 4)}
            | _interval(share)
            | _sides(*(side[n] for side in sides if side))
            for n, (subject, share) in enumerate(zip(study.subjects, shares, strict=True))
        ]
        segments.append(
            {"name": name, "base": base, "effective": round(effective, 1), "shares": listed}
        )
    about = {"missing": breakdown.missing, "period": breakdown.period}
    about |= {"overlapping": True} if breakdown.overlaps else {}
    return {"column": breakdown.column, "segments": segments, **about}


def _comparison(study: Study, comparison: Comparison) -> Record:
    kind, subject, column, gap, part, other_part = comparison
    where = {"column": column, "part": part, "other_part": other_part}
    return {
        "kind": kind,
        **_subject(subject),
        **{key: value for key, value in where.items() if value},
        "value": round(gap.value, 4),
        "base": gap.base,
        "other": round(gap.other, 4),
        "other_base": gap.other_base,
        "interval": [round(gap.low, 4), round(gap.high, 4)],
        "p": gap.p,
        "significant": bool(study.verdict(kind, subject, column, part)),
    }
