"""Give a file to the reader for its extension."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from polytheme.errors import InputError
from polytheme.reading.guards import reading_as
from polytheme.reading.prose.captions import read_captions
from polytheme.reading.prose.markup import read_html, read_markdown
from polytheme.reading.prose.pdf import read_pdf
from polytheme.reading.prose.word import read_word
from polytheme.reading.table import Table, cell_text
from polytheme.reading.tables.delimited import is_delimited, read_delimited, read_records
from polytheme.reading.tables.excel import read_excel, read_grids
from polytheme.reading.tables.nested import is_json, read_json
from polytheme.reading.tables.parquet import from_arrow, read_arrow
from polytheme.reading.tables.spss import read_spss
from polytheme.reading.text import as_text

DELIMITED = (".csv", ".tsv")
_JSON = (".json", ".jsonl", ".ndjson")
_EXCEL = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SPSS = (".sav", ".zsav")
_HTML = (".html", ".htm")
_MARKDOWN = (".md", ".markdown")
_CAPTIONS = (".vtt", ".srt")
TABLES = (*DELIMITED, *_EXCEL, *_JSON, ".parquet", *_SPSS)
PROSE = (".txt", *_MARKDOWN, ".docx", ".pdf", *_HTML, *_CAPTIONS)


def load(path: Path) -> bytes:
    """Return the bytes of a file of a known kind."""
    try:
        with path.open("rb") as file:
            if path.suffix.lower() in TABLES + PROSE:
                return file.read()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a file or folder.") from error
    raise InputError(f"{path} is not one of {', '.join(TABLES + PROSE)}. Save it as one of those.")


def sniff(data: bytes, source: str, wanted: Sequence[str]) -> str:
    """Guess the extension for text that has no file name, such as standard input."""
    text = as_text(data, source)
    return ".jsonl" if is_json(text.whole()) else ".csv" if is_delimited(text, wanted) else ".txt"


def read_tables(
    data: bytes, kind: str, source: str, wanted: Sequence[str], sheet: str | None
) -> dict[str, Table]:
    """Return a file's tables by name: the sheets of a workbook, or the lists in JSON."""
    if kind in _EXCEL:
        with reading_as("a workbook", data, source):
            return read_excel(data, source, wanted, sheet)
    if kind in _SPSS:
        with reading_as("SPSS data", data, source):
            return {"": read_spss(data, source)}
    if kind == ".parquet":
        with reading_as("Parquet", data, source):
            return {"": from_arrow(read_arrow(data, source), source)}
    text = as_text(data, source)
    if kind in _JSON:
        tables = read_json(text.whole(), source, wanted, lines=kind != ".json")
    elif re.match(r'[\s\[]*\{\s*"', text.head()) and is_json(text.whole()):
        raise InputError(f"{source} holds JSON. Give it the extension .json.")
    else:
        tables = {"": read_delimited(text, wanted)}
    return {name: replace(its, notes=[*text.notes, *its.notes]) for name, its in tables.items()}


def read_grid(path: Path, wanted: Sequence[str], sheet: str = "") -> list[list[str]]:
    """Return the cells of a CSV file, a list or a workbook, with no row left out.

    Of a workbook, that is the `sheet` of this name if there is one, and else the first.
    """
    data, kind, source = load(path), path.suffix.lower(), str(path)
    if kind in _EXCEL:
        with reading_as("a workbook", data, source):
            grids = read_grids(data, source, None)
        grid = grids.get(sheet) or next(iter(grids.values()), [])
        return [[*map(cell_text, row)] for row in grid]
    if kind in DELIMITED:
        return [record.texts for record in read_records(as_text(data, source), wanted)]
    if kind == ".txt":
        return [[line] for line in read_lines(data, source, []).values()]
    raise InputError(f"{path} is not CSV, a workbook or a list in a .txt file. Save it as one.")


def read_paragraphs(data: bytes, kind: str, source: str, notes: list[str]) -> list[str]:
    """Return a document's paragraphs, and add notes on what could not be read."""
    if not data:
        return []
    if kind == ".docx":
        with reading_as("a Word document", data, source):
            return read_word(data, notes)
    if kind == ".pdf":
        with reading_as("a PDF", data, source):
            return read_pdf(data, source, notes)
    decoded = as_text(data, source, markup=True)
    text = re.sub(r"\r\n?", "\n", decoded.whole()).lstrip("\n")
    notes += decoded.notes
    if kind == ".txt" or not text.strip():
        return [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]
    if kind in _CAPTIONS:
        with reading_as("captions", data, source):
            return read_captions(text)
    return (read_html if kind in _HTML else read_markdown)(text, source)


def read_lines(data: bytes, source: str, notes: list[str]) -> dict[int, str]:
    """Return the lines that hold something, by their numbers, and add notes on their reading."""
    text = as_text(data, source)
    lines = {n: line.rstrip("\r\n") for n, line in enumerate(text.lines(), 1) if line.strip()}
    notes += text.notes
    return lines
