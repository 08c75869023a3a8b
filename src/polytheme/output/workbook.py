"""The coded rows, the themes, their evidence and the breakdowns, as an Excel workbook."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from polytheme.findings import Study, wording
from polytheme.findings.outcomes import Comparison
from polytheme.output import accuracy
from polytheme.output.records import coded_header, coded_rows
from polytheme.plurals import plural
from polytheme.reading.table import Table, cell_text
from polytheme.safe import inert

Row = Sequence[object]

# Excel's limits. It counts characters in UTF-16, and keeps 15 digits of a number.
MOST_ROWS, MOST_COLUMNS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 16_384, 32_767, 15
_PIECE = 16_000
_FIRST_DAY = date(1900, 3, 1).toordinal()  # spreadsheet programs disagree on earlier dates
_LONG = "Long cells"
_STYLES = {
    "heading": {"bold": True, "bg_color": "#E8EEF4", "text_wrap": True, "valign": "top"},
    "text": {"quote_prefix": True},
    "whole": {"num_format": "0"},
    "share": {"num_format": "0.0%"},
    "mean": {"num_format": "0.00"},
    "date": {"num_format": "yyyy-mm-dd"},
    "datetime": {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "time": {"num_format": "hh:mm:ss"},
    "duration": {"num_format": "[h]:mm:ss"},
}
_WIDTHS = {"wide": 60, "name": 28}
# A sheet's headings, each with a style or a width.
Layout = list[tuple[str, str]]


def write_workbook(path: Path, table: Table, study: Study) -> None:
    """Write the workbook a row at a time. What Excel cannot hold goes on to further sheets."""
    # The scratch files hold users' text, so they stay beside the result.
    with TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = _Book(Workbook(str(path), options))
        widths = {study.question: "wide", "themes": "name"}
        layout = [(name, widths.get(name, "")) for name in coded_header(table, study)]
        rows = (cells + flags for cells, flags in coded_rows(table, study))
        book.add("Coded", layout, rows, flags=len(study.subjects))
        for sheet in _sheets(study):
            book.add(*sheet)
        book.close()


def _sheets(study: Study) -> Iterator[tuple[str, Layout, Iterable[Row]]]:
    share = [*_plain("count", "base"), *_styled("share", "share", "95% low", "95% high")]
    words = _styled("name", "objects", "properties", "behaviours")
    about = [*_styled("name", "nets"), *_styled("wide", "summary", "examples"), *words]
    yield "Themes", [("id", ""), ("theme", "name"), *share, *about], _themes(study)
    source = _styled("name", "source") if study.sources else []
    passage = [("theme", "name"), ("evidence", "wide"), *_plain("start", "end", "score")]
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
        yield "Breakdowns", layout, _breakdowns(study)
    if study.rating:
        layout = _gap_layout("mean", "mean with", "mean without")
        yield "Score", layout, _gaps(study, study.rating.comparisons)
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
        yield [theme.id, theme.name, *subject.share, *about]
    yield from (["net", net.name, *net.share] for net in study.nets)


def _reliability(study: Study) -> Iterator[Row]:
    for id, name, agreement in accuracy.named(study.reliability):
        figures = ((value, *(ends or (None, None))) for value, ends in accuracy.figures(agreement))
        yield [id, name, agreement.checked, *(cell for three in figures for cell in three)]


def _evidence(study: Study) -> Iterator[Row]:
    names = {theme.id: theme.name for theme in study.result.themes}
    for row, text in enumerate(study.result.texts):
        where = [row + 1, *study.sources[row : row + 1]]
        for id, start, end, score in study.result.evidence(row):
            yield [*where, id, names[id], text[start:end], start, end, round(score, 3)]


def _breakdowns(study: Study) -> Iterator[Row]:
    for breakdown in study.breakdowns:
        for name, _, effective, shares in breakdown.segments:
            for subject, share in zip(study.subjects, shares, strict=True):
                verdict = study.verdict(breakdown.kind, subject, breakdown.column, name)
                id = "net" if subject.id is None else subject.id
                yield [breakdown.column, name, id, subject.name, *share, effective, verdict]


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
    yield wording.tests_note(study)
    yield wording.accuracy_note(study)
    yield f"Methods: {wording.methods_note(study)}"
    yield "Record 1 is the first row under the headings of Coded."


class _Book:
    """Writes tables of any size and cells of any type, and never a formula or a link."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._styles: Mapping[str, Any] = {n: book.add_format(s) for n, s in _STYLES.items()}
        self._long: list[tuple[str, str, str]] = []

    def add(self, name: str, layout: Layout, rows: Iterable[Row], flags: int = 0) -> None:
        """Write a table. Its last `flags` columns hold only 0 and 1."""
        blocks = [slice(n, n + MOST_COLUMNS) for n in range(0, len(layout), MOST_COLUMNS)]
        sheets = [self._sheet(name, n, layout[block]) for n, block in enumerate(blocks)]
        line = 0
        for cells in rows:
            if (line := line + 1) == MOST_ROWS:
                more = enumerate(blocks, len(sheets))
                sheets += [self._sheet(name, n, layout[block]) for n, block in more]
                line = 1
            for sheet, block in zip(sheets[-len(blocks) :], blocks, strict=True):
                block_cells, first_flag = cells[block], max(len(layout) - flags - block.start, 0)
                for column, cell in enumerate(block_cells[:first_flag]):
                    self._write(sheet, line, column, cell)
                if block_cells[first_flag:]:
                    sheet.write_flags(line, first_flag, block_cells[first_flag:])
        for sheet in sheets:
            sheet.autofilter(0, 0, sheet.dim_rowmax, sheet.dim_colmax)

    def close(self) -> None:
        if self._long:
            pieces = (
                [sheet, cell, start // _PIECE + 1, text[start : start + _PIECE]]
                for sheet, cell, text in self._long
                for start in range(0, len(text), _PIECE)
            )
            self.add(_LONG, [*_plain("sheet", "cell", "part"), ("text", "wide")], pieces)
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which callers report

    def _sheet(self, name: str, number: int, layout: Layout) -> Any:
        sheet = self._book.add_worksheet(f"{name} {number + 1}" if number else name, _Sheet)
        sheet.freeze_panes(1, 0)
        for column, (heading, style) in enumerate(layout):
            sheet.set_column(column, column, _WIDTHS.get(style, 18), self._styles.get(style))
            self._text(sheet, 0, column, heading, "heading")
        return sheet

    def _write(self, sheet: Any, line: int, column: int, cell: object) -> None:
        if isinstance(cell, bool):
            sheet.write_boolean(line, column, cell)
        elif isinstance(cell, int) and abs(cell) < 10**_MOST_DIGITS:
            sheet.write_number(line, column, cell, self._styles["whole"])
        elif isinstance(cell, float) and math.isfinite(cell):
            sheet.write_number(line, column, cell)
        elif isinstance(cell, (date, time, timedelta)) and (style := _time_style(cell)):
            sheet.write_datetime(line, column, cell, self._styles[style])
        elif text := cell_text(cell):
            # The quote prefix keeps "=1+1" from becoming a formula when someone edits the cell.
            self._text(sheet, line, column, text, "text" if inert(text) != text else "")

    def _text(self, sheet: Any, line: int, column: int, text: str, style: str) -> None:
        text = text.encode(errors="replace").decode()
        if len(text) > _PIECE and len(text.encode("utf-16-le")) > 2 * _MOST_CHARACTERS:
            self._long.append((sheet.name, xl_rowcol_to_cell(line, column), text))
            text = f"{text[:_PIECE]} [... whole on the sheet {_LONG}]"
        sheet.write_string(line, column, text, self._styles.get(style))


class _Sheet(Worksheet):  # type: ignore[misc]
    """Writes a row's 0s and 1s in one piece, since writing them singly takes most of the time."""

    _held: tuple[int, int, str] | None = None

    def write_flags(self, line: int, first: int, flags: Row) -> None:
        # Write the last flag through XlsxWriter, which also makes it flush the previous row. The
        # other flags are held as XML until `_write_cell` reaches that last cell.
        last = first + len(flags) - 1
        self.write_number(line, last, flags[-1])
        assert self._held is None, "XlsxWriter no longer calls _write_cell"
        self._held = line, last, _number_cells(line, first, tuple(flags[:-1]))

    def _write_cell(self, row: int, col: int, cell: object) -> None:
        if self._held and self._held[:2] == (row, col):
            self.fh.write(self._held[2])
            self._held = None
        super()._write_cell(row, col, cell)


def _number_cells(line: int, first: int, values: tuple[object, ...]) -> str:
    """Return the XML of a run of cells. A cell without an address follows the one before it."""
    return f'<c r="{xl_rowcol_to_cell(line, first)}"{_unplaced(values)[2:]}' if values else ""


@lru_cache(maxsize=4096)
def _unplaced(values: tuple[object, ...]) -> str:
    return "".join(f"<c><v>{value}</v></c>" for value in values)


def _time_style(cell: date | time | timedelta) -> str | None:
    """Return the style of a date or time that Excel can hold as it is."""
    if getattr(cell, "tzinfo", None) or (isinstance(cell, date) and cell.toordinal() < _FIRST_DAY):
        return None
    if isinstance(cell, timedelta):
        return "duration" if cell >= timedelta() else None
    return next(kind.__name__ for kind in (datetime, date, time) if isinstance(cell, kind))
