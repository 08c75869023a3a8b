"""Read a user's corrections from a coded table, or from a list of answers with their themes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe
from polytheme.model.corrected import text_key
from polytheme.reading import files
from polytheme.reading.table import fold, listed
from polytheme.reading.tone_words import read_sentiment
from polytheme.reading.values import read_rows
from polytheme.result.coded_rows import CodedRows, code_rows
from polytheme.result.sentiments import sentiment_heading
from polytheme.safe import as_typed

_YES, _NO = ("1", "1.0", "x", "y", "yes", "true"), ("", "0", "0.0", "n", "no", "false")
_TAKEN = " (coded)"
_TITLE_ROWS = 20


class Corrections(NamedTuple):
    """What a file changes or confirms, by text."""

    themes: dict[str, set[int]]
    sentiments: dict[str, dict[int, str]]


def read_corrections(
    path: Path, codeframe: Codeframe, column: str, texts: Sequence[str]
) -> Corrections:
    """Return the file's themes for each text that it corrects or confirms.

    A row that agrees with the model is confirmed if it is marked under "checked", or if the file is
    a list of only some answers. In a whole coded table, no one need have read it.
    """
    grid = files.read_grid(path, [column, "themes"])
    top, place = _text_column(grid, column, path)
    header = [fold(as_typed(cell)).split(_TAKEN)[0] for cell in grid[top]]
    ours = _themes_column(header)
    after = {name: n for n, name in enumerate(header) if n > ours and n != place}
    flags = {
        theme.id: after[name] for theme in codeframe.themes if (name := fold(theme.name)) in after
    }
    headings = ((theme.id, fold(sentiment_heading(theme.name))) for theme in codeframe.themes)
    tones = {id: after[heading] for id, heading in headings if heading in after}
    if ours < 0 and not (flags or tones):
        raise InputError(f"{path} has no column called 'themes'. Add one, with ';' between names.")
    known = {text_key(text): text for text in texts if text.strip()}
    padded = ([*row, *[""] * len(header)] for row in grid[top + 1 :])
    rows = [(t, row) for row in padded if (t := known.get(text_key(as_typed(row[place]))))]
    marks = [
        n
        for n, name in enumerate(header)
        if name == "checked" and n not in (place, *flags.values())
    ]
    # A column of that name before ours, in a coded table, is the user's own data.
    marks = [n for n in marks if n > ours or "status" not in header]
    is_list = not (marks or flags or tones or "status" in header) and 2 * len(rows) < len(known)
    corrections: dict[str, set[int]] = {}
    confirmed: dict[str, set[int]] = {}
    sentiments: dict[str, dict[int, str]] = {}
    coded = code_rows(codeframe, read_rows(text for text, _ in rows))
    for number, (text, row) in enumerate(rows):
        had = set(coded.labels[number])
        wanted = (had - flags.keys()) | {id for id, n in flags.items() if _is_set(row[n], path)}
        # The names are read on every row, so that a file written before themes were merged is
        # refused for its unknown name. Otherwise its outdated rows would pass as corrections.
        named = _named(as_typed(row[ours]), codeframe, path) if ours >= 0 else {*had}
        wanted = named if wanted == had else wanted
        changed = _changed_sentiments({id: row[n] for id, n in tones.items()}, coded, number, path)
        # A sentiment written for a theme that the answer lacked gives it that theme.
        wanted |= changed.keys() - had
        sentiments.setdefault(text, {}).update(changed)
        if wanted == had and (is_list or any(fold(row[n]) not in _NO for n in marks)):
            confirmed[text] = had
        if wanted != had and corrections.setdefault(text, wanted) != wanted:
            raise InputError(
                f"{path} corrects the answer {text[:80]!r} in two ways. Copies of an answer share "
                "their themes: make them agree, or correct just one."
            )
    return Corrections(confirmed | corrections, {t: s for t, s in sentiments.items() if s})


def _changed_sentiments(
    cells: dict[int, str], coded: CodedRows, row: int, path: Path
) -> dict[int, str]:
    filled = {id: cell for id, cell in cells.items() if cell.strip()}
    had = coded.sentiment(row) if filled else {}
    given = {id: read_sentiment(as_typed(c), f"A sentiment in {path}") for id, c in filled.items()}
    return {id: label for id, label in given.items() if id not in had or had[id].label != label}


def _text_column(grid: Sequence[Sequence[str]], column: str, path: Path) -> tuple[int, int]:
    """Return the row of the header, and the place of the answers in it."""
    for top, row in enumerate(grid[:_TITLE_ROWS]):
        header = [fold(as_typed(cell)) for cell in row]
        for name in (fold(column), "text", "answer"):
            if name in header:
                return top, header.index(name)
    raise InputError(f"{path} has no column called {column!r}. Put the answers under that heading.")


def _themes_column(header: Sequence[str]) -> int:
    """Return the place of the "themes" column, or -1 if there is none.

    The user's table may have a column of that name too. The one that Polytheme wrote comes after
    the user's columns, directly after "status".
    """
    places = [n for n, name in enumerate(header) if name == "themes"]
    return max(places, key=lambda n: (header[n - 1] == "status", n), default=-1)


def _is_set(cell: str, path: Path) -> bool:
    if fold(cell) not in _YES + _NO:
        raise InputError(f"A theme's column in {path} holds {cell[:40]!r}. Write 0 or 1.")
    return fold(cell) in _YES


def _named(cell: str, codeframe: Codeframe, path: Path) -> set[int]:
    """Read theme names or ids separated by ";". A name may itself contain a ";"."""
    ids = {str(theme.id): theme.id for theme in codeframe.themes}
    ids |= {";".join(map(fold, theme.name.split(";"))): theme.id for theme in codeframe.themes}
    found, parts = set[int](), [fold(part) for part in cell.split(";") if part.strip()]
    while parts:
        size = next((n for n in range(len(parts), 0, -1) if ";".join(parts[:n]) in ids), 0)
        if not size:
            names = listed([theme.name for theme in codeframe.themes])
            raise InputError(
                f"{path} gives an answer the theme {parts[0][:80]!r}, which the model lacks. "
                f"Add it to the codebook first, or use one of {names}."
            )
        found.add(ids[";".join(parts[:size])])
        parts = parts[size:]
    return found
