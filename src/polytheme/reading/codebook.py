"""Read a codebook: one that Polytheme wrote and a user edited, or the user's own."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from polytheme.choices import MOST_THEMES, REF
from polytheme.errors import InputError
from polytheme.reading import files
from polytheme.reading.table import fold
from polytheme.reading.tone_words import read_limit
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
    "counter_examples": re.compile(r"(?:counter|non|negative)[ _-]?examples?(?:[ _]?\d+)?"),
    "always": re.compile("always(?:[ _]words?)?"),
    "never": re.compile("never(?:[ _]words?)?"),
    "tone": re.compile("tone|sentiment"),
}
_ACTION = re.compile(
    r"(keep|drop|delete|remove|split|merge)(?: (?:into|in|with))?(?: ?(\d{1,9})| (.+))?"
)
_ID = re.compile(r"(\d{1,9})(?:[.,]0)?")
_BETWEEN_EXAMPLES = re.compile(r"\r\n?|\n|\|")
_BETWEEN_WORDS = re.compile(r"[\r\n|,;]")
LISTS = ("examples", "counter_examples", "always", "never")


class Entry(NamedTuple):
    """A row of a codebook. None stands for a column that the codebook does not have."""

    name: str
    examples: tuple[str, ...] | None = None
    id: int | None = None
    parent: str | None = None  # "" for none
    action: str = "keep"  # or "drop", "split" or "merge"
    number: int | str | None = (
        None  # the parts or "tone" to split into, or the id or name to merge into
    )
    description: str | None = None
    counter_examples: tuple[str, ...] | None = None
    always: tuple[str, ...] | None = None
    never: tuple[str, ...] | None = None
    exported: bool = False  # whether its table has the columns of one that Polytheme wrote
    tone: str | None = None  # one of `TONE_LIMITS`, "any", or "" for a blank cell
    ref: str = ""  # says which export the row is from


class Frame(Protocol):
    """A pandas or Polars data frame."""

    @property
    def columns(self) -> object: ...


type Codebook = str | os.PathLike[str] | Mapping[str, object] | Iterable[str | Entry] | Frame


def read_codebook(source: Codebook) -> list[Entry]:
    """Read a file, a data frame, a dict of names to examples, or a list of names."""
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
        return [_from_item(str(name).strip(), given) for name, given in source.items()]
    if hasattr(source, "columns"):
        return parse_codebook(_frame_cells(source), "the data frame")
    items = [*source] if isinstance(source, Iterable) else [None]
    if not all(isinstance(item, str | Entry) for item in items):
        raise InputError(
            "A codebook is a file, a data frame, a list of names, or a dict of names to examples."
        )
    return [item if isinstance(item, Entry) else Entry(str(item).strip()) for item in items]


def _from_item(name: str, given: Any) -> Entry:
    """Read a code's examples, or a dict that has a table's headings as its keys."""
    if not isinstance(given, Mapping):
        return Entry(name, _texts(given))
    header = [fold(str(key)) for key in given]
    for key in header:
        if not any(pattern.fullmatch(key) for pattern in _HEADINGS.values()):
            raise InputError(f"The code {name!r} has the key {key!r}. Use {', '.join(_HEADINGS)}.")
    return _entry(["name", *header], "name", [name, *map(_cell, given.values())], "the codebook")


def _frame_cells(frame: Any) -> list[list[str]]:
    columns = [[str(name), *map(_cell, frame[name].to_list())] for name in frame.columns]
    return [list(row) for row in zip(*columns, strict=True)]


def _cell(value: Any) -> str:
    """Return a value as a table's cell, in which a list has a line for each item."""
    single = isinstance(value, str) or not isinstance(value, Iterable)
    return "\n".join(text if single else " ".join(text.split()) for text in _texts(value))


def _texts(given: Any) -> tuple[str, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(filter(str.strip, read_rows(given if several else [given]).texts))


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
    by_tone = verb and verb[1] == "split" and verb[3] in ("by tone", "by sentiment")
    if not verb or (verb[3] and not by_tone if verb[1] != "merge" else verb[2] is verb[3] is None):
        raise InputError(
            f"The action of {title!r} in {source} is {action!r}. "
            'Write "drop", "split", "split 3", "split by tone", or "merge into" and an id or '
            "name, or nothing."
        )
    if id and not number:
        raise InputError(
            f"The id of {title!r} in {source} is {id!r}. Write a whole number or none."
        )
    return Entry(
        name=" ".join(title.split()),
        id=int(number[1]) if number else None,
        parent=" ".join(by_role["parent"][0].split()) if by_role["parent"] else None,
        action="drop" if verb[1] in ("delete", "remove") else verb[1],
        number="tone" if by_tone else int(verb[2]) if verb[2] else verb[3],
        tone=read_limit(by_role["tone"][0], f"The tone of {title!r} in {source}")
        if by_role["tone"]
        else None,
        description=" ".join(" ".join(by_role["description"]).split())
        if by_role["description"]
        else None,
        **{role: list_items(role, by_role[role]) for role in LISTS if by_role[role]},
        ref=dict(pairs).get(REF, ""),
        exported=all(by_role[role] for role in ("id", "parent", "action")),
    )


def joined(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Group the rows that form one theme, because they share a name or say "merge into"."""
    rows: dict[object, Entry] = {fold(entry.name): entry for entry in reversed(entries)}
    rows |= {entry.id: entry for entry in entries}
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        target, seen = entry, set[object]()
        while target.action == "merge":
            if target.number in seen or target.number not in rows:
                raise InputError(
                    f"{entry.name!r} is to merge into {target.number!r}, but no row that stays has "
                    "that id or name. Correct its action."
                )
            seen.add(target.number)
            target = rows[target.number]
        if target.action == "drop" and target is not entry:
            raise InputError(
                f"{entry.name!r} is to merge into {target.name!r}, which is to be dropped. "
                "Drop both, or correct one of the two actions."
            )
        if target.action != "drop":
            groups.setdefault(fold(target.name), []).append(entry)
    return [sorted(group, key=lambda entry: entry.action == "merge") for group in groups.values()]


def is_exported(entries: Sequence[Entry]) -> bool:
    """Whether a codebook has the columns and the ids of one that Polytheme wrote."""
    return any(entry.exported and entry.id is not None for entry in entries)


def as_one(group: Sequence[Entry]) -> Entry:
    """Return the first of some rows, with the examples and words of all."""
    lists: dict[str, Any] = {}
    for role in LISTS:
        if given := [items for entry in group if (items := getattr(entry, role)) is not None]:
            lists[role] = tuple(dict.fromkeys(item for items in given for item in items))
    return group[0]._replace(**lists)


def parted(texts: Iterable[str], between: re.Pattern[str] = _BETWEEN_EXAMPLES) -> tuple[str, ...]:
    """Return texts as they come back from a table's cell, which parts them at bars and lines."""
    return tuple(filter(None, (part.strip() for text in texts for part in between.split(text))))


def list_items(role: str, cells: Iterable[str]) -> Any:
    """Return the items in some cells of one of the `LISTS`."""
    return parted(cells, _BETWEEN_WORDS if role in ("always", "never") else _BETWEEN_EXAMPLES)
