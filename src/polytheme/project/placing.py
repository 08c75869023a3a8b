"""Which of a project's questions a column is, and which folder its files go to."""

import re
from collections.abc import Collection, Sequence
from textwrap import wrap

from polytheme.output.folder import EARLIER
from polytheme.project.ledger import Ledger
from polytheme.project.stored_input import Stored
from polytheme.reading.table import fold
from polytheme.reading.values import Rows

_LONGEST_NAME = 50
_RESERVED = (EARLIER, "con", "prn", "aux", "nul")


def nth_of(columns: Sequence[str], place: int) -> int:
    """Return how many columns before one have its heading."""
    return [*map(fold, columns[:place])].count(fold(columns[place]))


def find_question(
    ledgers: Sequence[Ledger], stored: Stored, place: int, rows: Rows
) -> Ledger | None:
    """Return the question that has mostly the same answers as a column."""
    columns = stored.input.table.columns
    headings = [(fold(name), nth_of(columns, n)) for n, name in enumerate(columns)]

    def likeness(ledger: Ledger) -> float:
        about = ledger.about
        heading = fold(about.name), about.nth
        if heading != headings[place] and heading in headings:
            return 0  # it is another column of this table
        if about.input == stored.digest:
            return 2
        old, new = (
            {text for text in its.distinct if text.strip()} for its in (ledger.held.rows, rows)
        )
        if not old or not new:
            return heading == headings[place]
        shared = len(old & new)
        return shared / min(len(old), len(new)) + shared / len(old | new) / 100

    scores = [*map(likeness, ledgers)]
    return ledgers[scores.index(max(scores))] if max(scores, default=0) >= 0.5 else None


def folder_name(heading: str, place: int, taken: Collection[str]) -> str:
    """Name a folder after a question, in characters that every system takes."""
    words = " ".join(re.findall(r"\w+", heading))
    name = "".join(wrap(words, _LONGEST_NAME)[:1]).replace(" ", "-")
    while not name or name.casefold() in {*_RESERVED, *map(str.casefold, taken)}:
        name += f"-{place + 1}" if name else f"column-{place + 1}"
    return name
