"""Fit edits to themes that have changed since, as after an old codebook or a newer first wave."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from polytheme.editing.matching import as_entries
from polytheme.project.decisions import Decisions
from polytheme.project.state import State
from polytheme.reading.codebook import LISTS, Entry


def reconciled(decisions: Decisions, state: State) -> tuple[Decisions, list[str]]:
    """Return decisions as they apply to a state, and a line on each edit that was left out."""
    entries = {entry.id: entry for entry in as_entries(state.codeframe)} if decisions.edits else {}
    edits, lists, unused = [], [], list[str]()
    for edit, before in zip_longest(decisions.edits, decisions.lists):
        if not (edit := _fitted(edit, decisions.edits, state, unused)):
            continue
        is_twin = edit.action == "add" and state.codeframe.named(edit.name)
        now = entries.get(is_twin or edit.id, Entry(""))
        had = {role: getattr(now, role) or () for role in LISTS if getattr(edit, role) is not None}
        # New decisions have no lists yet. Those that they change are the ones here.
        edit = _with_lists(edit, ({} if is_twin else had) if before is None else before, had)
        edits.append(edit)
        lists.append(had)
    return replace(decisions, edits=edits, lists=lists), unused


def _fitted(edit: Entry, edits: Sequence[Entry], state: State, unused: list[str]) -> Entry | None:
    """Return an edit or what is left of it, or None if it cannot be used or has been done."""
    if edit.action == "add":
        return edit
    codeframe, heirs = state.codeframe, state.heirs(edit.id)
    name = state.names.get(edit.id or 0, edit.name or f"theme {edit.id}")
    if edit.action == "merge":
        is_new = any(other.action == "add" and other.id == edit.number for other in edits)
        targets = [edit.number] if is_new else state.heirs(int(edit.number or 0))
        if len(targets) != 1:
            unused.append(f"{name!r} was not merged, since the theme to merge it into has gone.")
        if len(targets) != 1 or heirs == targets:
            return None
        edit = edit._replace(number=targets[0])
    if edit.id is None:
        return edit
    if edit.id not in codeframe.ids:
        if heirs or edit.action != "drop":
            unused.append(f"An edit to {name!r} was not used: it was dropped, merged or split.")
        return None
    if edit.action == "drop":
        if int(edit.number or 0) in range(1, size := len(codeframe.columns[edit.id])):
            unused.append(f"{name!r} was not dropped, since another theme was merged into it.")
            return None
        return edit._replace(number=size)
    freed = {other.id for other in edits if other.name or other.action in ("drop", "merge")}
    if edit.name and codeframe.named(edit.name) not in {None, *freed}:
        unused.append(f"{name!r} was not renamed, since another theme is called {edit.name!r} now.")
        edit = edit._replace(name="")
    return edit if edit != Entry("", id=edit.id) else None


def _with_lists(edit: Entry, before: Mapping[str, Any], now: Mapping[str, Any]) -> Entry:
    """Add to the lists of today what an edit added to those `before`, and remove what it did."""
    lists: dict[str, Any] = {}
    for role, items in now.items():
        old, new = {*before.get(role, ())}, getattr(edit, role)
        kept = (item for item in new if item in items or item not in old)
        lists[role] = (*dict.fromkeys([*kept, *(item for item in items if item not in old)]),)
    return edit._replace(**lists)
