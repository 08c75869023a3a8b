"""The coded rows, the themes, their evidence and the breakdowns, as an Excel workbook."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from polytheme.findings import Study, wording
from polytheme.findings.outcomes import Comparison, Subject
from polytheme.output import accuracy
from polytheme.output.archive import Archive
from polytheme.output.coded_table import coded_header, coded_rows
from polytheme.output.folder import CODED_SHEET
from polytheme.output.xlsx_book import Book, Layout, Row
from polytheme.plurals import plural
from polytheme.reading.table import Table


def write_workbook(path: Path, table: Table, study: Study, stamp: str = "") -> None:
    """Write the workbook a row at a time. What Excel cannot hold goes on to further sheets."""
    with Archive(path) as archive:
        book = Book(archive)
        widths = {study.question: "wide", "themes": "name"}
        layout = [(name, widths.get(name, "")) for name in coded_header(table, study)]
        rows = ([*row.cells, *row.flags, *row.notes] for row in coded_rows(table, study, stamp))
        first = len(table.columns) + 2
        book.add(CODED_SHEET, layout, rows, flags=range(first, first + len(study.subjects)))
        for sheet in _sheets(study):
            book.add(*sheet)
        book.finish()


def _sheets(study: Study) -> Iterator[tuple[str, Layout, Iterable[Row]]]:
    share = [*_plain("count", "base"), *_styled("share", "share", "95% low", "95% high")]
    words = _styled("name", "objects", "properties", "behaviours")
    about = [*_styled("name", "nets"), *_styled("wide", "summary", "examples"), *words]
    tones = _plain("positive", "negative", "neutral", "mixed") * bool(study.opinions)
    yield "Themes", [("id", ""), ("theme", "name"), *share, *about, *tones], _themes(study)
    source = _styled("name", "source") if study.sources else []
    passage = [("theme", "name"), ("evidence", "wide"), *_plain("start", "end", "score")]
    passage += _plain("sentiment", "sentiment score") * bool(study.opinions)
    yield "Evidence", [("record", ""), *source, ("id", ""), *passage], _evidence(study)
    if study.reliability.kappa is not None:
        three = (h for name in accuracy.HEADINGS[1:] for h in (name, "95% low", "95% high"))
        layout = [("id", ""), ("theme", "name"), ("checked", ""), *_styled("mean", *three)]
        yield "Reliability", layout, _reliability(study)
        layout = [("record", ""), (study.noun, "wide"), *_styled("name", "missed", "extra")]
        yield "Disagreements", layout, accuracy.disagreements(study)
    if study.findings:
        rows = (
            [wording.claim(finding), wording.support(study, finding)] for finding in study.findings
        )
        yield "Findings", _styled("wide", "finding", "figures"), rows
    if study.breakdowns:
        where = [*_styled("name", "column", "segment"), ("id", ""), ("theme", "name")]
        layout = [*where, *share, ("effective base", "whole"), ("finding", "")]
        for side in ("praise", "complaints") * bool(study.opinions):
            layout += [(side, ""), (f"share with {side}", "share")]
        yield "Breakdowns", layout, _breakdowns(study)
    if study.rating:
        layout = _gap_layout("mean", "mean with", "mean without")
        yield "Score", layout, _gaps(study, study.rating.comparisons)
    if study.rating and study.rating.drivers:
        figures = _styled("mean", "link to the score", "95% low", "95% high", "cost to the mean")
        drivers = ([d.subject.id, d.subject.name, *d[1:]] for d in study.rating.drivers)
        yield "Drivers", [("id", ""), ("theme", "name"), ("complaints", ""), *figures], drivers
    if study.moves:
        yield "Moved", _gap_layout("share", "share now", "share before"), _gaps(study, study.moves)
    if study.new:
        new = ([theme.name, theme.count, " | ".join(theme.examples)] for theme in study.new)
        yield "New", [("proposed theme", "name"), ("count", ""), ("examples", "wide")], new
    yield "Notes", [("note", "wide")], ([note] for note in _notes(study) if note)


def _styled(style: str, *headings: str) -> Layout:
    return [(heading, style) for heading in headings]


def _plain(*headings: str) -> Layout:
    return _styled("", *headings)


def _gap_layout(style: str, value: str, other: str) -> Layout:
    sides = [(value, style), (f"base of {value}", ""), (other, style), (f"base of {other}", "")]
    difference = _styled(style, "difference", "95% low", "95% high")
    return [("id", ""), ("theme", "name"), *sides, *difference, *_plain("p", "finding")]


def _themes(study: Study) -> Iterator[Row]:
    for theme, subject in zip(study.result.themes, study.themes, strict=True):
        nets = "; ".join(net.name for net in study.nets if theme.id in net.themes)
        words = map(", ".join, (theme.objects, theme.properties, theme.behaviours))
        about = [nets, study.summaries.get(theme.id), " | ".join(theme.examples), *words]
        yield [theme.id, theme.name, *subject.share, *about, *_tones(study, subject)]
    blank = [None] * 6
    yield from (["net", net.name, *net.share, *blank, *_tones(study, net)] for net in study.nets)


def _tones(study: Study, subject: Subject) -> Row:
    return study.opinions[subject][:4] if study.opinions else ()


def _reliability(study: Study) -> Iterator[Row]:
    for id, name, agreement in accuracy.named(study.reliability):
        figures = ((value, *(ends or (None, None))) for value, ends in accuracy.figures(agreement))
        yield [id, name, agreement.checked, *(cell for three in figures for cell in three)]


def _evidence(study: Study) -> Iterator[Row]:
    names = {theme.id: theme.name for theme in study.result.themes}
    for row, text in enumerate(study.result.texts):
        where = [row + 1, *study.sources[row : row + 1]]
        judged = study.result.sentiment(row) if study.opinions else {}
        for id, start, end, score in study.result.evidence(row):
            passage = [names[id], text[start:end], start, end, round(score, 3)]
            yield [*where, id, *passage, *judged.get(id, ())]


def _breakdowns(study: Study) -> Iterator[Row]:
    for breakdown in study.breakdowns:
        for name, _, effective, shares, *sides in breakdown.segments:
            for n, (subject, share) in enumerate(zip(study.subjects, shares, strict=True)):
                verdict = study.verdict(breakdown.kind, subject, breakdown.column, name)
                id = "net" if subject.id is None else subject.id
                tones = (x for side in sides if side for x in (side[n].mentions, side[n].value))
                yield [breakdown.column, name, id, subject.name, *share, effective, verdict, *tones]


def _gaps(study: Study, comparisons: Sequence[Comparison]) -> Iterator[Row]:
    for kind, subject, column, gap, _, _ in comparisons:
        id = "net" if subject.id is None else subject.id
        figures = [*gap[:4], gap.difference, gap.low, gap.high, gap.p]
        yield [id, subject.name, *figures, study.verdict(kind, subject, column)]


def _notes(study: Study) -> Iterator[str]:
    yield f"Question: {study.wording or study.question}"
    yield f"Shares are of {plural(study.base, study.noun)}, unless a base says otherwise."
    yield from (f"{words}: {count:,}" for words, count in wording.left_out(study).items())
    yield wording.weights_note(study)
    if study.rating:
        yield f"The score is {study.rating.column}."
        yield study.missing_notes[study.rating.column]
    yield wording.drivers_note(study)
    yield wording.wave_note(study)
    yield wording.tests_note(study)
    yield wording.accuracy_note(study)
    yield f"Methods: {wording.methods_note(study)}"
    yield "Record 1 is the first row under the headings of Coded."
