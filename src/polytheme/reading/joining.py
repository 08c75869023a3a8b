"""Give the answer boxes of a question one column, so that they share themes and count once.

That column is called after its boxes, as in "Q5_1 + Q5_2". The same name asks for it with --text,
and lets a model find the boxes in the next wave.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from polytheme.reading.boxes import Boxes, find_boxes
from polytheme.reading.missing_values import SKIP_CODES
from polytheme.reading.packed import Packed
from polytheme.reading.questions import Request, choose_questions
from polytheme.reading.table import About, Table, cell_text, fold, listed


class Chosen(NamedTuple):
    """A table with any joined columns, and which of its columns to analyse."""

    table: Table
    questions: list[int]
    passed: list[int]  # columns that may be free text, but were not chosen
    notes: list[str]


def choose_and_join(table: Table, request: Request, apart: Collection[str] = ()) -> Chosen:
    """Choose the columns to analyse. Boxes that `apart` names stay questions of their own."""
    found = find_boxes(table, {place for name in request.others for place in table.find(name)})
    names, left = [*request.names], list[int]()
    for n, name in enumerate(names):
        for boxes in [] if table.find(name) else _meant(table, name, found):
            table, place = _with_joined(table, boxes)
            names[n] = table.columns[place]
            left += [p for its in found if boxes.places[0] in its.places for p in its.places]
            left = [p for p in left if p not in boxes.places]
    if request.text or (names and len(table.find(names[0])) == 1):
        questions = choose_questions(table, request._replace(text=names))[0]
        return Chosen(table, questions, [place for place in left if place not in questions], [])

    kept = [boxes for boxes in found if _stays_apart(table, boxes, apart)]
    joined = {boxes.places[0]: boxes for boxes in found if boxes not in kept}
    questions, passed = choose_questions(table, request, [its.places for its in joined.values()])
    notes = [
        f"{_listed(table, boxes)} stay separate questions, as they are in the results folder. "
        "To give them one set of themes, use another --out."
        for boxes in kept
    ]
    for n, boxes in [(n, joined[place]) for n, place in enumerate(questions) if place in joined]:
        table, questions[n] = _with_joined(table, boxes)
        notes.append(
            f"read {_listed(table, boxes)} as the boxes of one question. "
            "To keep them apart, name each with --text."
        )
    return Chosen(table, [*dict.fromkeys(questions)], passed, notes)


def box_names(name: str) -> list[str]:
    """Return the names that a "+" joins. Spaces around it show which one is meant."""
    return [part.strip() for part in re.split(r" \+ " if " + " in name else r"\+", name)]


def has_column(table: Table, name: str) -> bool:
    """Whether a table has a column, or the boxes to make it from."""
    return bool(table.find(name) or _meant(table, name, find_boxes(table)))


def _meant(table: Table, name: str, found: Sequence[Boxes]) -> list[Boxes]:
    """Return the boxes that a name stands for: by their joined names, or by their question."""
    places = _named_boxes(table, name)
    wanted = fold(_name(table, places) or name)
    known = [its for its in found if wanted in (fold(_name(table, its.places)), fold(its.wording))]
    return known if known and wanted else [Boxes(places)] * bool(places)


def _named_boxes(table: Table, name: str) -> list[int]:
    places: list[int] = []
    for part in box_names(name):
        free = [place for place in table.find(part) if place not in places]
        # Several questions may have a box called "2", so the next one along is meant.
        later = [place for place in free if places and place > places[-1]]
        if not free:
            return []
        places.append((later or free)[0])
    return places


def _stays_apart(table: Table, boxes: Boxes, apart: Collection[str]) -> bool:
    names = {*map(fold, apart)}
    is_joined = fold(_name(table, boxes.places)) in names
    return not is_joined and any(fold(table.columns[place]) in names for place in boxes.places)


def _listed(table: Table, boxes: Boxes) -> str:
    return listed([table.columns[place] for place in boxes.places])


def _name(table: Table, places: Sequence[int]) -> str:
    return " + ".join(table.columns[place] for place in places)


def _with_joined(table: Table, boxes: Boxes) -> tuple[Table, int]:
    """Return the table with the boxes' joined column, and its place."""
    name, last = _name(table, boxes.places), len(table.columns)
    texts = [*map(_joined, zip(*map(table.cells.column, boxes.places), strict=True))]
    # A coded table that is read again has the column already.
    for place in table.find(name):
        if table.texts(place) == texts:
            return table, place
    cells = Packed([*row, text] for row, text in zip(table.rows(), texts, strict=True))
    described = {**table.described, last: About(boxes.wording, True)}
    return replace(table, columns=[*table.columns, name], cells=cells, described=described), last


def _joined(cells: Sequence[object]) -> str:
    """Put an empty line between the boxes, since no sentence runs across one."""
    texts = dict.fromkeys(cell_text(cell).strip() for cell in cells)
    return "\n\n".join(text for text in texts if text and text not in SKIP_CODES)
