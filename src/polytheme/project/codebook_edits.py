"""Find what a user changed in a codebook, cell by cell, and make edits of that."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from polytheme.editing.matching import as_entries
from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe
from polytheme.progress import Notice
from polytheme.reading.codebook import LISTS, Entry, as_one, joined, list_items
from polytheme.reading.table import fold

# Rows by key, and in each the cells by name. A codebook's key is an id, or "+" and a name.
type Rows = dict[str, dict[str, Any]]
_SINGLE = ("name", "parent", "description", "tone")
_KEEP, _DROP = ["keep", None], ["drop", None]


def as_rows(entries: Sequence[Entry], before: Rows) -> Rows:
    """Return a codebook with one row for each theme, under the keys that they had `before`.

    A new row is known by its name, since two copies of a codebook can give one id to two themes.
    """
    joined(entries)  # it refuses a merge that leads nowhere
    # The key of each row that is known by its id, and then of each name.
    by_id = {row.get("id", key): key for key, row in before.items()}
    by_id = by_id if before else {str(e.id): str(e.id) for e in entries if e.id is not None}
    claimed = {by_id.get(str(entry.id)) for entry in entries}
    free = {key: row for key, row in before.items() if key not in claimed}
    keys = _renamed(entries, free) | {fold(row["name"]): key for key, row in free.items()}
    stay = [e for e in reversed(entries) if e.action in ("keep", "split") and str(e.id) in by_id]
    keys |= {fold(entry.name): by_id[str(entry.id)] for entry in stay}

    def key_of(entry: Entry) -> str:
        return by_id.get(str(entry.id)) or keys.get(fold(entry.name), f"+{fold(entry.name)}")

    targets: dict[object, str] = {fold(entry.name): key_of(entry) for entry in reversed(entries)}
    targets |= {entry.id: key_of(entry) for entry in entries}
    groups: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: entry.id is None):
        groups.setdefault(key_of(entry), []).append(entry)
    rows: Rows = {}
    for key, entry in zip(groups, map(as_one, groups.values()), strict=True):
        action = [entry.action, targets[entry.number] if entry.action == "merge" else entry.number]
        if entry.action == "keep" and (first := keys.get(fold(entry.name), key)) != key:
            action = ["merge", first]  # rows that share a name are one theme
        cells = {role: getattr(entry, role) for role in (*_SINGLE, *LISTS)}
        rows[key] = {"action": action} | {
            role: [*list_items(role, value)] if role in LISTS else value
            for role, value in cells.items()
            if value is not None
        }
        rows[key] |= {"id": str(entry.id)} if entry.id and key != str(entry.id) else {}
    return rows


def _renamed(entries: Sequence[Entry], free: Rows) -> dict[str, str]:
    """Return the keys of rows that have gone, by the new name that has their very examples."""
    names = {fold(entry.name) for entry in entries}
    gone = {key: row for key, row in free.items() if fold(row["name"]) not in names}
    keys = {
        (tuple(r.get("examples", ())), r.get("description", "")): key for key, r in gone.items()
    }
    keys.pop(((), ""), None)
    signs = {
        fold(e.name): (list_items("examples", e.examples or ()), e.description or "")
        for e in entries
    }
    return {name: keys.pop(sign) for name, sign in signs.items() if sign in keys}


def codebook_changes(before: Rows, after: Rows) -> Rows:
    """Return the cells that differ. Each item of a list is a cell, true if it was added."""
    changes: Rows = {}
    for key, row in after.items():
        old, cells = before.get(key, {"action": _KEEP}), dict[str, Any]()
        for role, value in row.items():
            if role in LISTS:
                cells |= {
                    f"{role} {item}": False for item in old.get(role, ()) if item not in value
                }
                cells |= {f"{role} {item}": True for item in value if item not in old.get(role, ())}
            elif (
                role != "id" and value != old.get(role, "") and (role != "action" or value != _KEEP)
            ):
                cells[role] = value
        changes[key] = {"action": _DROP} if cells.get("action") == _DROP else cells
    gone = (key for key, row in before.items() if key not in after and row["action"] == _KEEP)
    changes |= {key: {"action": _DROP} for key in gone}
    return {key: cells for key, cells in changes.items() if cells}


def as_edits(
    changes: Rows,
    rows: Rows,
    ids: dict[str, int | None],
    codeframe: Codeframe,
    last_id: int,
    notice: Notice,
) -> Iterator[Entry]:
    """Yield an edit for each changed row. `ids` has each key's theme, and gains the new ones."""
    new = []
    for key in (key for key in changes if key not in ids):
        verb = rows[key]["action"][0]
        if (id := codeframe.named(rows[key]["name"])) is not None:
            ids[key] = id
        elif verb == "split":
            raise InputError(f"{rows[key]['name']!r} is new. Add it first, and then split it.")
        elif verb == "keep":
            ids[key] = last_id = max(
                last_id + 1, int(rows[key].get("id", key if key.isdecimal() else 0))
            )
            new.append(key)
    entries = {entry.id: entry for entry in as_entries(codeframe)}
    for key, cells in changes.items():
        id, (verb, number) = ids.get(key), cells.get("action", _KEEP)
        number = ids.get(number) if verb == "merge" else number
        if (key in ids and id is None) or (verb == "merge" and number is None):
            name = rows[key]["name"]
            notice(f"An edit to {name!r} was not used, since the themes were found again after it.")
        elif id is not None or verb == "merge":
            now = entries.get(id, Entry(""))
            edit = Entry("", id=id, action="add" if key in new else verb, number=number)
            edit = edit._replace(**_values(cells, now))
            edit = edit._replace(name="") if verb == "merge" and id is not None else edit
            if edit != Entry("", id=id):
                yield edit


def _values(cells: Mapping[str, Any], now: Entry) -> dict[str, Any]:
    """Return what some changed cells make of a theme's row as it is now, where that differs."""
    values = {role: cells[role] for role in _SINGLE if role in cells}
    for role in LISTS:
        pairs = ((cell.partition(" "), added) for cell, added in cells.items())
        if items := {item: added for (name, _, item), added in pairs if name == role}:
            had = getattr(now, role) or ()
            kept = (old for old in had if all(items.get(i, True) for i in list_items(role, [old])))
            values[role] = (*dict.fromkeys([*kept, *filter(items.get, items)]),)
    return {role: value for role, value in values.items() if value != getattr(now, role)}
