"""Find what a user changed in a coded table or a list of answers, cell by cell."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from polytheme.errors import InputError
from polytheme.plurals import plural
from polytheme.progress import Notice
from polytheme.project.codebook_edits import Rows as Changes
from polytheme.project.exported import Export
from polytheme.project.table_layout import Layout
from polytheme.project.table_rows import Line, in_words
from polytheme.reading.table import fold, listed
from polytheme.reading.tone_words import read_sentiment
from polytheme.result.sentiments import sentiment_heading
from polytheme.safe import as_typed

_WORDS = dict.fromkeys(("x", "y", "yes", "true", "ok", "done", "✓", "✔"), True)
_WORDS |= dict.fromkeys(("", "n", "no", "false"), False)
_MOST_ZEROS = 1000
HEADINGS, MARK = "headings", "checked"


def table_changes(
    matched: Sequence[tuple[Line, int]],
    layout: Layout,
    export: Export,
    names_now: Sequence[str],
    path: Path,
    notice: Notice,
) -> Changes:
    """Return the changed cells of each answer, by its key.

    A cell is a theme's id, "+" and the name of a theme that the export lacks, "~" and an id for a
    sentiment, "*" and a name for a column that the user added, or `MARK`. The key `HEADINGS` holds
    the headings that were changed or added.
    """
    layout, headings = _with_added_columns(matched, layout, export, notice)
    ids: dict[str, str] = {_joined(name): f"+{fold(name)}" for name in names_now}
    ids |= {_joined(name): cell for cell, name in headings.items()}
    ids |= {str(id): str(id) for id in export.ids}
    ids |= {_joined(name): str(id) for id, name in export.names.items()}
    named = cache(lambda cell: _named(as_typed(cell), ids, path, names_now))
    changes: Changes = {HEADINGS: headings} if headings else {}
    first: Changes = {}
    unused: dict[str, list[int]] = {}
    for line, answer in matched:
        key, shown = export.keys[answer], export.shown(answer)
        cells = _row_changes(line, layout, shown, named, path)
        if cells and _conflict(first.setdefault(key, cells), cells):
            raise InputError(
                f"{path} corrects the answer of row {line.number} in two ways. Copies of an answer "
                "share their themes: make them agree, or correct just one."
            )
        for reason in _unusable(line.cells, layout, shown, cells, export.checked[answer]):
            unused.setdefault(reason, []).append(line.number)
        marked = layout.is_list or any(_flag(line.cells[n]) for n in layout.marks)
        cells = cells | {MARK: True} if marked and not export.checked[answer] else cells
        changes |= {key: changes.get(key, {}) | cells} if cells else {}
    for n in layout.others:
        _mark_new_theme(changes, matched, n, layout.header[n], export, notice)
    for reason, numbers in unused.items():
        notice(reason.format(in_words(numbers)))
    return changes


def _row_changes(
    line: Line,
    layout: Layout,
    shown: Mapping[int, str],
    named: Callable[[str], set[str]],
    path: Path,
) -> dict[str, Any]:
    """Return what a row's flags, its themes and its sentiments each change."""
    row, had = line.cells, {*map(str, shown)}
    has = {str(id) for id, n in layout.flags.items() if row[n] != "0" and _is_set(row[n], path)}
    cells: dict[str, Any] = dict.fromkeys(has - had, True)
    cells |= {id: False for id in had - has if int(id) in layout.flags}
    if layout.themes is not None:
        cells |= {id: id not in had for id in had ^ named(row[layout.themes])}
    for id, label in _sentiments(line, layout, path):
        # A sentiment written for a theme that the answer lacked gives it that theme.
        cells |= {str(id): True} if id not in shown else {}
        cells |= {f"~{id}": label} if label != shown.get(id) else {}
    return cells


def _conflict(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Whether two copies of an answer were given different themes, or different sentiments."""
    themes = [{cell for cell in cells if cell[0] != "~"} for cells in (one, other)]
    differ = all(themes) and themes[0] != themes[1]
    return differ or any(other.get(cell, value) != value for cell, value in one.items())


def _unusable(
    row: Sequence[str],
    layout: Layout,
    shown: Mapping[int, str],
    cells: Mapping[str, Any],
    checked: bool,
) -> Iterator[str]:
    """Yield a message for each change to a row that has no effect. It has a gap for the rows."""
    for n, themes in layout.nets.items():
        after = any(cells.get(str(id), id in shown) for id in themes)
        if (not shown.keys().isdisjoint(themes)) == after != bool(_flag(row[n])):
            yield "a net was changed in {}, which has no effect. Change its themes."
            break
    if checked and layout.is_coded_table and layout.marks and not row[layout.marks[0]].strip():
        yield "the check of {} stays, though its mark was cleared. Undo it instead."
    if any(_flag(row[n]) is None for n in layout.marks):
        yield "what is under 'checked' in {} is no mark. Write x to confirm a row."
    kept = (layout.tones[id] for id in shown if id in layout.tones and cells.get(str(id), True))
    if not all(row[n].strip() for n in kept):
        yield "a sentiment was cleared in {}, which has no effect. Write another, such as neutral."


def _sentiments(line: Line, layout: Layout, path: Path) -> Iterator[tuple[int, str]]:
    where = f"A sentiment in row {line.number} of {path}"
    for id, n in layout.tones.items():
        if line.cells[n].strip():
            yield id, read_sentiment(as_typed(line.cells[n]), where)


def _with_added_columns(
    matched: Sequence[tuple[Line, int]],
    layout: Layout,
    export: Export,
    notice: Notice,
) -> tuple[Layout, dict[str, str]]:
    """Sort the user's columns into renamed themes and new ones, and return their headings."""
    flags, new, headings = dict(layout.flags), [], {}
    for n in layout.strays:
        notice(f"the column {layout.header[n]!r} was not used. A new theme's goes after 'themes'.")
    tones, places = dict(layout.tones), {fold(layout.header[n]): n for n in layout.others}
    for n in layout.others:
        if n in tones.values():
            continue
        cells, heading = {_flag(line.cells[n]) for line, _ in matched}, layout.header[n]
        if None in cells or True not in cells:
            notice(f"the column {heading!r} was not used. A new theme's holds 0s and some 1s.")
            continue
        ones = {answer for line, answer in matched if _flag(line.cells[n])}
        for id in (id for id in export.ids if id not in flags):
            its = {answer for _, answer in matched if id in export.mentions[answer][::2]}
            if len(ones & its) >= 0.7 * len(ones | its):
                flags[id], headings[str(id)] = n, heading
                if (place := places.get(fold(sentiment_heading(heading)))) is not None:
                    tones[id] = place
                break
        else:
            new.append(n)
            headings[f"+{fold(heading)}"] = heading
    return layout._replace(flags=flags, tones=tones, others=new), headings


def _mark_new_theme(
    changes: Changes,
    matched: Sequence[tuple[Line, int]],
    column: int,
    heading: str,
    export: Export,
    notice: Notice,
) -> None:
    """Add the cells of a new theme's column, as "*" and its name. A blank cell says nothing."""
    cells = [(export.keys[answer], fold(line.cells[column])) for line, answer in matched]
    ones, zeros = (
        {key for key, cell in cells if cell and _flag(cell) is side} for side in (True, False)
    )
    if len(zeros) > _MOST_ZEROS:
        many = plural(len(zeros), "answer")
        notice(f"{heading!r} is 0 for {many}, so these were taken as unread. Its 1s hold.")
        zeros = set()
    for key in sorted(ones | zeros):
        changes.setdefault(key, {})[f"*{fold(heading)}"] = key in ones


def _is_set(cell: str, path: Path) -> bool:
    if (flag := _flag(cell)) is None:
        raise InputError(f"A theme's column in {path} holds {cell[:40]!r}. Write 0 or 1.")
    return flag


@lru_cache(maxsize=1024)
def _flag(cell: str) -> bool | None:
    """Read 0 or 1 in any number format, or a word for either. Anything else is None."""
    with suppress(ValueError):
        return {0.0: False, 1.0: True}.get(float(cell.replace(",", ".")))
    return _WORDS.get(fold(cell))


def _parts(text: str) -> list[str]:
    return [fold(part) for part in text.split(";") if part.strip()]


def _joined(name: str) -> str:
    return ";".join(_parts(name))


def _named(cell: str, ids: Mapping[str, str], path: Path, names: Sequence[str]) -> set[str]:
    """Read theme names or ids separated by ";". A name may itself contain a ";"."""
    found, parts = set[str](), _parts(cell)
    while parts:
        size = next((n for n in range(len(parts), 0, -1) if ";".join(parts[:n]) in ids), 0)
        if not size:
            raise InputError(
                f"{path} gives an answer the theme {parts[0][:80]!r}, which the model lacks. "
                f"Add it to the codebook first, or use one of {listed(names)}."
            )
        found.add(ids[";".join(parts[:size])])
        parts = parts[size:]
    return found
