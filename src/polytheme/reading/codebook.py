"""Read a codebook: one that Polytheme wrote and a user edited, or the user's own."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from polytheme.choices import MOST_THEMES
from polytheme.errors import InputError
from polytheme.reading import files
from polytheme.reading.table import fold
from polytheme.reading.values import read_rows
from polytheme.safe import as_typed

_NAMES = ("name", "theme", "theme name", "code name", "label", "category", "topic", "code")
_PLURALS = ("names", "themes", "codes", "labels", "categories", "topics")
_HEADINGS = {
    "id": re.compile(r"(?:theme[ _]|code[ _])?id"),
    "parent": re.compile("parent|net|group"),
    "action": re.compile("action"),
    "examples": re.compile(r"(?:examples?|quotes?|samples?)(?:[ _]?(?:answers?|texts?|\d+))*"),
    "description": re.compile("description|definition"),
}
_ACTION = re.compile(r"(keep|drop|delete|remove|split|merge)(?: (?:into|in|with))? ?(\d{1,9})?")
_ID = re.compile(r"(\d{1,9})(?:[.,]0)?")
_BETWEEN_EXAMPLES = re.compile(r"\r\n?|\n|\|")


class Entry(NamedTuple):
    """A row of a codebook."""

    name: str
    examples: tuple[str, ...] = ()
    id: int | None = None
    parent: str | None = None  # "" for none, and None where the codebook has no such column
    action: str = "keep"  # or "drop", "split" or "merge"
    number: int | None = None  # the number of parts to split into, or the id to merge into
    description: str = ""
    exported: bool = False  # whether its table has the columns of one that Polytheme wrote


Codebook: TypeAlias = str | os.PathLike[str] | Mapping[str, object] | Iterable[str | Entry]


def read_codebook(source: Codebook) -> list[Entry]:
    """Read a file, a dict of names to examples, or a list of names."""
    if isinstance(source, str | os.PathLike):
        entries = _read_file(Path(source))
    else:
        entries = _from_values(source)
    if not 0 < len({fold(entry.name) for entry in entries}) <= MOST_THEMES:
        raise InputError(
            f"The codebook has {len(entries):,} rows. Give from 1 to {MOST_THEMES:,} themes."
        )
    named: dict[int | None, str] = {}
    for entry in entries:
        if not entry.name and entry.action != "drop":
            raise InputError("A row of the codebook has no name. Name it, or delete the row.")
        if (
            named.setdefault(entry.id, fold(entry.name)) != fold(entry.name)
            and entry.id is not None
        ):
            raise InputError(
                f"The codebook gives the id {entry.id} to two names. Leave a new theme's id empty."
            )
    return entries


def _from_values(source: object) -> list[Entry]:
    if isinstance(source, Mapping):
        lists = (
            [given] if isinstance(given, str) else () if given is None else given
            for given in source.values()
        )
        examples_by_name = (tuple(filter(str.strip, read_rows(texts).texts)) for texts in lists)
        return [
            Entry(str(name).strip(), examples)
            for name, examples in zip(source, examples_by_name, strict=True)
        ]
    listed = isinstance(source, Iterable) and not hasattr(source, "columns")
    items = [*source] if listed and isinstance(source, Iterable) else [None]
    if not all(isinstance(item, str | Entry) for item in items):
        raise InputError("A codebook is a file, a list of names, or a dict of names to examples.")
    return [item if isinstance(item, Entry) else Entry(str(item).strip()) for item in items]


def _read_file(path: Path) -> list[Entry]:
    if path.suffix.lower() == ".json":
        try:
            return _from_values(json.loads(files.load(path)))
        except (RecursionError, UnicodeError, json.JSONDecodeError) as error:
            raise InputError(f"{path} is not valid JSON ({error}). Correct it.") from error
    return parse_codebook(files.read_grid(path, [*_NAMES, *_PLURALS]), str(path))


def parse_codebook(grid: Sequence[Sequence[str]], source: str) -> list[Entry]:
    """Read rows of cells. A single column needs no heading."""
    rows = [[cell.strip() for cell in row] for row in grid if any(map(str.strip, row))]
    for top, row in enumerate(rows[:20]):
        header = [*map(fold, row)]
        if name := next((name for name in (*_NAMES, *_PLURALS) if name in header), None):
            if top and not any(other_row[1:] for other_row in rows) and len(rows[0][0].split()) < 3:
                break
            return [_entry(header, name, cells, source) for cells in rows[top + 1 :]]
    if any(cell for row in rows for cell in row[1:]):
        raise InputError(
            f"{source} has no column called 'name'. Give it a header row such as: name, examples."
        )
    return [Entry(row[0]) for row in rows]


def _entry(header: Sequence[str], name: str, cells: Sequence[str], source: str) -> Entry:
    if any(cells[len(header) :]):
        raise InputError(
            f"The row {cells[0][:60]!r} of {source} has more cells than the header. "
            "Put double quotes around text that holds a comma."
        )
    pairs = list(zip(header, [*map(as_typed, cells), *[""] * len(header)], strict=False))
    by_role = {
        role: [cell for heading, cell in pairs if pattern.fullmatch(heading)]
        for role, pattern in _HEADINGS.items()
    }
    title = dict(pairs)[name]
    id, action = ("".join(by_role[role][:1]) for role in ("id", "action"))
    number, verb = _ID.fullmatch(id), _ACTION.fullmatch(fold(action) or "keep")
    if not verb or (verb[1] == "merge" and not verb[2]):
        raise InputError(
            f"The action of {title!r} in {source} is {action!r}. "
            'Write "drop", "split", "split 3" or "merge into 7", or leave it empty.'
        )
    if id and not number:
        raise InputError(
            f"The id of {title!r} in {source} is {id!r}. Write a whole number or none."
        )
    examples = (
        part.strip() for cell in by_role["examples"] for part in _BETWEEN_EXAMPLES.split(cell)
    )
    return Entry(
        name=" ".join(title.split()),
        examples=tuple(filter(None, examples)),
        id=int(number[1]) if number else None,
        parent=" ".join(by_role["parent"][0].split()) if by_role["parent"] else None,
        action="drop" if verb[1] in ("delete", "remove") else verb[1],
        number=int(verb[2]) if verb[2] else None,
        description=" ".join(by_role["description"]),
        exported=all(by_role[role] for role in ("id", "parent", "action")),
    )


def joined(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Group the rows that form one theme, because they share a name or say "merge into"."""
    by_id = {entry.id: entry for entry in entries}
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        target, seen = entry, {entry.id}
        while target.action == "merge":
            if target.number in seen or target.number not in by_id:
                raise InputError(
                    f"{entry.name!r} is to merge into {target.number}, but no row that stays has "
                    "that id. Correct its action."
                )
            seen.add(target.number)
            target = by_id[target.number]
        if target.action != "drop":
            groups.setdefault(fold(target.name), []).append(entry)
    return [sorted(rows, key=lambda entry: entry.action == "merge") for rows in groups.values()]


def as_one(group: Sequence[Entry]) -> Entry:
    """Return the first of some rows, with the examples of all."""
    examples = tuple(dict.fromkeys(text for entry in group for text in entry.examples))
    return group[0]._replace(examples=examples)
