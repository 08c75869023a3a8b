"""Join the lines of a record whose text has line breaks but no quotation marks around it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto

from polytheme.reading.tables.footer import is_remark, without_footer
from polytheme.reading.tables.grid import NO_VALUE, VALUE, Record, is_key
from polytheme.reading.text import line_numbers

_LABEL_WORDS = 3


class _Kind(Enum):
    """What a column holds."""

    KEYS = auto()  # ids, numbers or dates
    LABELS = auto()  # a few words, such as a name or a choice
    PROSE = auto()


class LineJoiner:
    """Tells the rest of a record from a short record, by the columns that its cells fit."""

    def __init__(self, top: Sequence[Record], width: int) -> None:
        """`top` holds the first records under a header that has `width` cells."""
        whole = [record.texts[:width] for record in top if len(record.cells) >= width]
        self._kinds = [_kind(column) for column in zip(*whole, strict=True)]
        self._joined: dict[int, None] = {}
        self._doubtful: list[int] = []

    def records(self, body: Iterable[Record], footer: list[Record]) -> Iterator[Record]:
        """Yield the data records, each in one piece, and at the end put the others in `footer`."""
        stream, width = without_footer(body, footer), len(self._kinds)
        if (held := next(stream, None)) is None:
            return
        for record in stream:
            if len(record.cells) >= width <= len(held.cells):
                yield held
                held = record
            elif self._continues(held, record):
                held = self._join(held, record)
            else:
                if len(held.cells) < width and self._is_doubtful(held, record):
                    self._doubtful.append(held.line)
                yield held
                held = record
        # The rest of the last answer looks much like a note under the table.
        while footer and width and not footer[0].after_gap and self._continues(held, footer[0]):
            if len(held.cells) == width and not (self._joined or footer[0].summary[0].islower()):
                break
            held = self._join(held, footer.pop(0))
        if len(held.cells) < width and self._is_doubtful(held, held):
            self._doubtful.append(held.line)
        yield held

    @property
    def notes(self) -> list[str]:
        """Which lines were joined, and which may have needed it."""
        notes = []
        if self._joined:
            where = line_numbers([*self._joined])
            notes.append(f"joined the records that line breaks had split, at {where}")
        if self._doubtful:
            notes.append(
                f"read as whole rows, though short of cells: {line_numbers(self._doubtful)}. "
                "If a line break has split an answer there, put double quotes around the answer."
            )
        return notes

    def _join(self, start: Record, rest: Record) -> Record:
        (*before, head), (tail, *after) = start.texts, rest.texts
        record = Record(start.line, [*before, head + "\n" * (1 + rest.after_gap) + tail, *after])
        record.row, record.after_gap = start.row, start.after_gap
        self._joined[start.line] = None
        return record

    def _continues(self, start: Record, rest: Record) -> bool:
        place, missing = len(start.cells) - 1, len(self._kinds) - len(start.cells)
        if len(rest.cells) - 1 > missing or self._kinds[place] is _Kind.KEYS:
            return False
        # A record that has all its cells needs no more, so what follows it may be a note.
        if not missing and (self._kinds[place] is not _Kind.PROSE or is_remark(rest)):
            return False
        return not self._fits(rest.texts) and self._fits(rest.texts[1:], place + 1)

    def _is_doubtful(self, short: Record, after: Record) -> bool:
        """Whether a short record may be more than a row whose last cells were left off."""
        alone = len(short.cells) == 1 and self._kinds[0] is not _Kind.KEYS
        stray = not is_remark(after) and not self._fits(after.texts[:1])
        return alone or stray or not self._fits(short.texts[:1])

    def _fits(self, cells: Sequence[str], first: int = 0) -> bool:
        return all(map(_suits, self._kinds[first:], map(str.strip, cells), strict=False))


def _kind(column: Sequence[str]) -> _Kind:
    cells = [cell.strip() for cell in column if cell.strip()]
    if cells and sum(map(is_key, cells)) >= 0.7 * len(cells):
        return _Kind.KEYS
    return _Kind.LABELS if cells and all(map(_is_label, cells)) else _Kind.PROSE


def _is_label(cell: str) -> bool:
    return len(cell.split()) <= _LABEL_WORDS and not cell.endswith((".", "!", "。"))


def _suits(kind: _Kind, cell: str) -> bool:
    if kind is _Kind.KEYS:
        return not cell or is_key(cell) or bool(NO_VALUE.fullmatch(cell))
    return not VALUE.fullmatch(cell) and (kind is _Kind.PROSE or _is_label(cell))
