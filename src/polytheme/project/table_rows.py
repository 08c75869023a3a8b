"""Tell which answer each row of an edited table is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from polytheme.model.corrected import text_key
from polytheme.output.xlsx_book import PIECE
from polytheme.plurals import first_few
from polytheme.progress import Notice
from polytheme.project.exported import Export, read_ref
from polytheme.project.table_layout import Layout
from polytheme.safe import as_typed


class Line(NamedTuple):
    """A row of a table, with its number as a spreadsheet shows it."""

    number: int
    cells: Sequence[str]
    ref: str


def match_answers(
    lines: Sequence[Line],
    layout: Layout,
    export: Export,
    texts: Sequence[str],
    notice: Notice,
) -> list[tuple[Line, int]]:
    """Return each row with the number of its answer in the export. `texts` are the input's rows."""
    numbers = {key: number for number, key in enumerate(export.keys)}
    typed = ["" if layout.text is None else as_typed(line.cells[layout.text]) for line in lines]
    by_text = [numbers.get(text_key(text)) if text else None for text in typed]
    by_ref = [read_ref(line.ref)[1] for line in lines]
    keys = {text: text_key(text) for text in {*texts}}
    if not any(line.ref for line in lines) and len(lines) == len(texts):
        by_ref = [numbers.get(keys[text]) for text in texts]  # a whole table, in its order
    # Sorting only some of the columns parts the rows from their refs.
    both = [a == b for a, b in zip(by_text, by_ref, strict=True) if a is not None and b is not None]
    trusted = 2 * both.count(False) <= both.count(True) or len(both) < 3
    known = {key: text for text, key in keys.items()}
    matched, lost, retyped = [], [], []
    for line, text, said, ref in zip(lines, typed, by_text, by_ref, strict=True):
        answer = ref if trusted and ref is not None and ref < len(export.keys) else said
        # The workbook holds only the start of a very long answer in its cell.
        if answer is None and len(text) > PIECE:
            starts = (
                numbers.get(k) for k, whole in known.items() if whole.startswith(text[:PIECE])
            )
            answer = next(starts, None)
        if answer is None:
            lost += [line.number] * bool(text.strip())
            continue
        matched.append((line, answer))
        if answer != said and text.strip():
            written = known.get(export.keys[answer], text)
            retyped += [line.number] * (_letters(text) != _letters(written))
    if retyped:
        notice(
            f"the answer in {in_words(retyped)} was retyped. To change its words, edit the input."
        )
    if lost:
        notice(f"{in_words(lost)} could not be used, since the input has no such answer.")
    return matched


def _letters(text: str) -> str:
    # Spreadsheets rewrite numbers, dates and quotation marks by themselves.
    return re.sub(r"[\W\d_]", "", text[:PIECE]).casefold()


def in_words(numbers: Sequence[int]) -> str:
    """Name some rows, for a notice."""
    return f"row{'s' * (len(numbers) > 1)} {first_few(numbers, 5)}"
