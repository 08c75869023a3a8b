"""Read what a command is given: files, folders and standard input."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from polytheme.errors import InputError
from polytheme.plurals import plural
from polytheme.reading import files
from polytheme.reading.folders import files_in, short_names
from polytheme.reading.guards import check_cells, no_records
from polytheme.reading.headings import title
from polytheme.reading.joining import box_names, choose_and_join
from polytheme.reading.packed import Packed
from polytheme.reading.questions import Request, only_question
from polytheme.reading.sheets import choose_sheets
from polytheme.reading.stacking import Part, stack
from polytheme.reading.table import Table, listed

_STDIN = "stdin"


class Origin(NamedTuple):
    """A file or a sheet that some rows came from."""

    path: str
    sheet: str  # "" unless several were read
    numbers: Sequence[int] | None  # of its rows; None for a whole document


@dataclass(frozen=True)
class Input:
    """All inputs as one table."""

    table: Table
    questions: list[int]  # the places of the columns to analyse
    origins: list[Origin]
    notices: list[str]

    def only_question(self) -> int:
        """Return the one text column, for a command that cannot take several."""
        return only_question(self.table, self.questions)

    @property
    def sources(self) -> list[str]:
        """Each row's "path" if it is a whole document, or else "path:N" with its row or line."""
        return _sources(self.origins)

    @property
    def short_sources(self) -> list[str]:
        """`sources` for a page that is sent on, with only the folders that tell files apart."""
        names = short_names(origin.path for origin in self.origins)
        return _sources([origin._replace(path=names[origin.path]) for origin in self.origins])

    @property
    def record_ids(self) -> list[str]:
        """`sources`, but counting each file's records from 1. Saved indexes hold these."""
        files = (([*sheets], path) for path, sheets in groupby(self.origins, lambda o: o.path))
        return [
            f"{path}:{n + 1}" if sheets[0].numbers is not None else path
            for sheets, path in files
            for n in range(sum(len(sheet.numbers or [1]) for sheet in sheets))
        ]

    @property
    def rows(self) -> Sequence[int | str]:
        """Each row's number if all come from one table, and else its file's name with that."""
        (_, _, numbers), *others = self.origins
        return numbers if numbers and not others else self.short_sources

    @property
    def name(self) -> str:
        """The files' names, without their folders."""
        first, *others = dict.fromkeys(Path(origin.path).name for origin in self.origins)
        return f"{first} and {plural(len(others), 'other file')}" if others else first


def _sources(origins: Sequence[Origin]) -> list[str]:
    return [
        ":".join(filter(None, (path, sheet, number)))
        for path, sheet, numbers in origins
        for number in ([""] if numbers is None else map(str, numbers))
    ]


def read_input(
    paths: Sequence[Path],
    text: Sequence[str] = (),
    *,
    usual: str | None = None,
    others: Sequence[str] = (),
    sheet: str | None = None,
    whole: bool = False,
    apart: Collection[str] = (),
) -> Input:
    """Read files, folders and "-", and choose the text columns.

    The text columns are those that `text` names. Without it, the `usual` column is used if it
    exists, and otherwise the open questions that are not among `others`. With `whole`, a document
    is one row instead of a row for each paragraph. The answer boxes of one question are joined,
    unless `apart` names one of them.
    """
    if not paths:
        raise InputError("There is no input. Name a file, a folder, or - for standard input.")
    reader = _Reader(Request(text, usual, others, sheet), apart)
    for path in paths:
        if str(path) == "-":
            reader.add_stdin(whole)
        elif path.is_dir():
            reader.add_folder(path)
        else:
            reader.add(files.load(path), path.suffix.lower(), str(path), whole)
    table, questions = stack(reader.parts, ", ".join(map(str, paths)))
    notes = [
        f"{first}{f' and {plural(len(rest), "other file")}' * bool(rest)}: {note}"
        for note, (first, *rest) in reader.notes.items()
    ]
    return Input(table, questions, reader.origins, notes + reader.notices)


class _Reader:
    """Gathers tables. A file that fails adds nothing."""

    def __init__(self, request: Request, apart: Collection[str]) -> None:
        self.request, self.apart = request, apart
        self.wanted = [*request.names, *(box for name in request.names for box in box_names(name))]
        self.parts: list[Part] = []
        self.origins: list[Origin] = []
        self.notices: list[str] = []
        self.notes: dict[str, list[str]] = {}  # each note, and the files that it is true of

    def add_stdin(self, whole: bool) -> None:
        data = sys.stdin.buffer.read()
        self.add(data, files.sniff(data, _STDIN, self.wanted), _STDIN, whole)

    def add_folder(self, folder: Path) -> None:
        before, told, documents = len(self.parts), len(self.notices), 0
        for path in files_in(folder, self.notices):
            try:
                self.add(files.load(path), path.suffix.lower(), str(path), whole=True)
                documents += path.suffix.lower() in files.PROSE
            except InputError as error:
                self.notices.append(f"Skipped: {error}")
        if len(self.parts) == before:
            remedy = f"Name a folder with files such as {', '.join(files.PROSE[:2])} or .csv."
            causes = self.notices[told : told + 3]
            raise InputError("\n".join([f"{folder} has nothing to read. {remedy}", *causes]))
        if documents:
            self.notices.append(f"{folder}: {plural(documents, 'document')}, one row each")

    def add(self, data: bytes, kind: str, source: str, whole: bool) -> None:
        if kind in files.TABLES:
            self._add_tables(data, kind, source)
            return
        notes: list[str] = []
        if kind == ".txt" and not whole:
            lines = files.read_lines(data, source, notes)
            rows = Packed([line] for line in lines.values())
            table = Table(source, [next(iter(self.request.text), "text")], rows, numbers=[*lines])
        else:
            texts = files.read_paragraphs(data, kind, source, notes)
            rows = Packed([source, text] for text in (["\n\n".join(texts)] if whole else texts))
            table = Table(source, ["file", "text"], rows)
        if not rows:
            raise no_records(source)
        check_cells(table)
        for note in notes:
            self.notes.setdefault(note, []).append(source)
        part = Part(table, [len(table.columns) - 1])
        if whole:
            self.parts.append(part)
            self.origins.append(Origin(source, "", None))
        else:
            self._add_records(part, [Origin(source, "", table.row_numbers)], [])

    def _add_tables(self, data: bytes, kind: str, source: str) -> None:
        tables = files.read_tables(data, kind, source, self.wanted, self.request.sheet)
        names = choose_sheets(tables, self.request, source)
        where = f"{source} ({listed(names)})" if any(names) else source
        table = stack([Part(tables[name], []) for name in names], where).table
        if kind not in files.DELIMITED:  # their parser has the same limit
            check_cells(table)
        table, questions, passed, joins = choose_and_join(table, self.request, self.apart)
        notes = [f"{tables[name].source}: {note}" for name in names for note in tables[name].notes]
        notes += [f"{where}: {note}" for note in joins]
        if unread := [name for name in tables if name not in names and tables[name].size]:
            notes.append(f"{source}: did not read {listed(unread)}. Choose one with --sheet.")
        if passed:
            columns = listed([table.columns[place] for place in passed])
            notes.append(f"{where}: did not analyse {columns}. Choose columns with --text.")
        origins = [Origin(source, n * (len(names) > 1), tables[n].row_numbers) for n in names]
        self._add_records(Part(table, questions), [o for o in origins if o.numbers], notes)

    def _add_records(self, part: Part, origins: Sequence[Origin], notes: Sequence[str]) -> None:
        table, questions = part
        self.parts.append(part)
        self.origins += origins
        columns = ", ".join(_title(table, place) for place in questions)
        chosen = f"{plural(table.size, 'row')}, column{'s' * (len(questions) > 1)} {columns}"
        self.notices += [f"{table.source}: {chosen}", *notes]


def _title(table: Table, place: int) -> str:
    name, wording = table.columns[place], title(table, place)
    return repr(name) + f" ({listed([wording])})" * (wording != name)
