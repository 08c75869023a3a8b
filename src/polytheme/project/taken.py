"""What has been taken from a file, so that saving it again does not repeat its old edits."""

from collections.abc import Callable, Collection

from polytheme.plurals import plural
from polytheme.project.codebook_edits import Rows
from polytheme.project.decisions import Decisions, renumbering
from polytheme.project.exported import Export
from polytheme.project.ledger import Ledger
from polytheme.result.checking import checked_keys


class Taken:
    """The changed cells that were read in the codebooks, or in the tables, of one export."""

    def __init__(self, ledger: Ledger, kind: str, export: Export) -> None:
        self._ledger, self._key = ledger, (kind, export.stamp)
        stored = ledger.history.get("taken", self._key) or {}
        self._cells: Rows = stored.get("cells", {})  # each holds its value and its file's name
        # The theme that each row or column stands for, with those that the user added.
        self.ids = {str(id): now for id, now in export.ids_now(ledger).items()}
        self.ids |= stored_ids(ledger, stored.get("ids"))

    def new(self, changes: Rows, name: str) -> Rows:
        """Return the changes that have not been read before, and count them as read."""
        found: Rows = {}
        for key, cells in changes.items():
            read = self._cells.setdefault(key, {})
            for cell, value in cells.items():
                if cell not in read or read[cell][0] != value:
                    found.setdefault(key, {})[cell], read[cell] = value, [value, name]
        return found

    def report_missing(self, changes: Rows, name: str, keys: Collection[str]) -> None:
        """Say so if some of a file's rows lack a change that was taken from it.

        An older copy of the file looks just the same as a cell that was changed back.
        """
        read = ((key, *item) for key in keys for item in self._cells.get(key, {}).items())
        if any(its == name and cell not in changes.get(key, ()) for key, cell, (_, its) in read):
            self._ledger.context.notice(
                f"{name} lacks an edit that was taken from it earlier. That edit stays. To take it "
                "back, undo it, or change it in the newly written file."
            )

    def save(self) -> None:
        """Record what has been read."""
        stored = {"cells": self._cells, "ids": ids_to_store(self._ledger, self.ids)}
        self._ledger.history.put("taken", self._key, stored)


def ids_to_store(ledger: Ledger, ids: dict[str, int | None]) -> object:
    """Return themes' ids with what is needed to read them later."""
    return ledger.start, ledger.basis.last_id, {key: id for key, id in ids.items() if id}


def stored_ids(
    ledger: Ledger, stored: tuple[int, int, dict[str, int]] | None
) -> dict[str, int | None]:
    """Read what `ids_to_store` gave. Ids from before the themes were found again are dropped."""
    if not stored or stored[0] != ledger.start:
        return {}
    new = renumbering(stored[1], ledger.basis.last_id)
    return {key: new(id) for key, id in stored[2].items()}


def commit(ledger: Ledger, decisions: Decisions, name: str, *records: Callable[[], object]) -> None:
    """Add a file's decisions, along with the records of having read it, and say what they were."""

    def record() -> None:
        with ledger.history.file.writing():
            for write in records:
                write()

    state = ledger.state()
    step = ledger.decide(decisions, name, record)
    # A code that was only renamed in a codebook without ids looks just like one that was dropped.
    for edit in (edit for edit in step.decisions.edits if edit.action == "drop") if step else ():
        theme, coder = state.known[edit.id or 0], state.codeframe.coder
        keys = checked_keys(state.codeframe.checks)
        if count := sum(not {*theme.columns}.isdisjoint(coder.corrections[k].given) for k in keys):
            ledger.context.notice(
                f"{name}: {theme.name!r} goes from {plural(count, 'checked answer')} too"
            )
    for line in step.summary if step else ():
        ledger.context.notice(f"{name}: {line}")
    if not step:
        report_nothing_new(ledger, name)


def report_nothing_new(ledger: Ledger, name: str) -> None:
    """Say that a file gave no step, and why if that could be a surprise."""
    earlier = [step for step in ledger.history.steps() if step.source == name]
    undone = ". Its last were undone, and `history --redo` brings them back"
    is_redoable = earlier and earlier[-1] == ledger.history.to_redo()
    ledger.context.notice(f"{name}: no new edits{undone * bool(is_redoable)}")
