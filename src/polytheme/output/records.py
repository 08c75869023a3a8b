"""A study as JSON, and as the user's own table with the themes beside it."""

import csv
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from polytheme.findings import Study, wording
from polytheme.findings.outcomes import Breakdown, Comparison, Share, Subject
from polytheme.output.accuracy import reliability_record
from polytheme.output.pieces import json_pieces
from polytheme.reading.table import Table, cell_text
from polytheme.result.frames import added_names
from polytheme.safe import inert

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
        yield "score", {**study.rating._asdict(), "comparisons": compared}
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
    }


def _interval(share: Share) -> Record:
    return {"interval": [round(share.low, 4), round(share.high, 4)]}


def _subject(subject: Subject) -> Record:
    return {"net": subject.name} if subject.id is None else {"theme": subject.id}


def _breakdown(study: Study, breakdown: Breakdown) -> Record:
    segments = []
    for name, base, effective, shares in breakdown.segments:
        listed = [
            {**_subject(subject), "count": share.mentions, "share": round(share.value, 4)}
            | _interval(share)
            for subject, share in zip(study.subjects, shares, strict=True)
        ]
        segments.append(
            {"name": name, "base": base, "effective": round(effective, 1), "shares": listed}
        )
    return {**breakdown._asdict(), "segments": segments}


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


def coded_header(table: Table, study: Study) -> list[str]:
    """Return the table's columns, then "status", "themes", the themes and the nets."""
    wanted = ["status", "themes", *(subject.name for subject in study.subjects)]
    return [*table.columns, *added_names(table.columns, wanted)]


def coded_rows(table: Table, study: Study) -> Iterator[tuple[list[object], list[int]]]:
    """Yield each row's input cells with its status and themes, and 0 or 1 per theme and net."""
    result, subjects = study.result, study.subjects
    names = {theme.id: theme.name for theme in result.themes}
    places = {id: [n for n, subject in enumerate(subjects) if id in subject.themes] for id in names}
    for cells, status, labels in zip(table.rows(), result.status, result.labels, strict=True):
        flags = [0] * len(subjects)
        for place in (place for id in labels for place in places[id]):
            flags[place] = 1
        yield [*cells, status, "; ".join(names[id] for id in labels)], flags


def write_coded(path: Path, table: Table, study: Study) -> None:
    """Write every input row and column, then its status, its themes, and 0 or 1 for each."""
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, coded_header(table, study)))
        for cells, flags in coded_rows(table, study):
            writer.writerow([*(inert(cell_text(cell)) for cell in cells), *flags])
