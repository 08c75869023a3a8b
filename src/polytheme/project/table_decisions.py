"""Make decisions of the cells that a user changed in a table."""

from collections.abc import Iterator, Mapping
from typing import Any

from polytheme.editing.correct import Check, Mention, origin_of
from polytheme.model.corrected import text_key
from polytheme.model.taught import EXAMPLE
from polytheme.plurals import plural
from polytheme.progress import Notice
from polytheme.project.codebook_edits import Rows as Changes
from polytheme.project.decisions import Decisions
from polytheme.project.exported import OLD, Export
from polytheme.project.ledger import Ledger
from polytheme.project.state import State
from polytheme.project.table_edits import HEADINGS, MARK
from polytheme.reading.codebook import Entry
from polytheme.reading.table import listed
from polytheme.teaching.relearn import said

_MOST_EXAMPLES = 10  # of a new column's answers, which guide its theme; the others are lessons


def as_decisions(
    new: Changes,
    changes: Changes,
    export: Export,
    ids: dict[str, int | None],
    ledger: Ledger,
    notice: Notice,
) -> Decisions:
    """Decide on a table's `new` changes. `ids` has each cell's theme, and gains the added ones."""
    state, numbers = ledger.state(), {key: n for n, key in enumerate(export.keys)}
    texts = {text_key(text): text for text in ledger.held.rows.distinct if text.strip()}
    edits = [*_heading_edits(new, texts, export, ids, ledger)]
    added = {edit.id for edit in edits}
    checks, mentions, lessons, confirmed, gone = [], [], [], [], set[str]()

    def theme(cell: str) -> int | None:
        key = cell.lstrip("~").replace("*", "+", cell.startswith("*"))
        id = ids.setdefault(key, state.codeframe.named(key[1:]) if key[0] == "+" else None)
        if id in added or state.heirs(id):
            return id
        gone.add(export.names[int(key)] if key.isdecimal() else key[1:])
        return None

    for key in (key for key in new if key in texts):
        cells = {cell: (theme(cell), value) for cell, value in new[key].items() if cell != MARK}
        flags, tones, marks = (
            {id: value for cell, (id, value) in cells.items() if id and cell[0] in kinds}
            for kinds in ("+0123456789", "~", "*")
        )
        mentions += [Mention(texts[key], id, label) for id, label in tones.items()]
        if flags or MARK in new[key]:
            shown_ids = export.shown(numbers[key])
            shown = {str(id): id in shown_ids for id in export.ids}
            row = {its: changes[key].get(c, on) for c, on in shown.items() if (its := ids[c])}
            checks.append(_check(texts[key], _still_open(row, flags, key, state) | flags | marks))
            confirmed.append(not flags)
        elif marks:
            lessons.append(_check(texts[key], marks))
    if gone:
        notice(
            f"changes to {listed(sorted(gone))} were not used, since there is no such theme now."
        )
    if lost := [key for key in new if key not in texts and key != HEADINGS]:
        notice(f"{plural(len(lost), 'changed answer')} not used: blank, or gone from the input.")
    origin = origin_of(confirmed)
    checks = [check._replace(origin=origin) for check in checks]
    return Decisions(edits, [*checks, *lessons], mentions)


def _check(text: str, flags: Mapping[int, Any]) -> Check:
    given, denied = ([id for id in sorted(flags) if flags[id] is side] for side in (True, False))
    return Check(text, given, denied, EXAMPLE)


def _still_open(
    row: Mapping[int, bool], changed: Mapping[int, bool], key: str, state: State
) -> dict[int, bool]:
    """Return the cells of a row that count although the user left them as they were.

    They confirm what they show, unless a decision on the answer says otherwise, since that can be
    newer than the table. But themes that have been merged stand or fall together.
    """
    ids = [id for id in row if id in state.known]
    if not ids:
        return {}
    coder = state.codeframe.coder.without_llm([key])  # its labels are no decision of a person's
    given, denied = said(coder, [key], [state.known[id].columns for id in ids])
    decided = dict(zip(ids, (given | denied)[0].tolist(), strict=True))
    mergers = (heirs[0] for id in changed if len(heirs := state.heirs(id)) == 1)
    joined = {column for id in mergers for column in state.known[id].columns}
    return {
        id: row[id]
        for id in ids
        if not decided[id] or not joined.isdisjoint(state.known[id].columns)
    }


def _heading_edits(
    new: Changes,
    texts: Mapping[str, str],
    export: Export,
    ids: dict[str, int | None],
    ledger: Ledger,
) -> Iterator[Entry]:
    """Yield the edits that changed headings and new columns stand for."""
    codeframe, last_id = ledger.state().codeframe, ledger.last_id
    for cell, heading in new.get(HEADINGS, {}).items():
        if cell.isdecimal():
            # An earlier release's table may be from before a rename, and has no record that tells.
            is_old = export.stamp.startswith(OLD)
            if not is_old and ids[cell] not in (None, codeframe.named(heading)):
                yield Entry(heading, id=ids[cell])
        elif codeframe.named(heading) is None:
            ones = [texts[key] for key in new if key in texts and new[key].get(f"*{cell[1:]}")]
            ids[cell] = last_id = last_id + 1
            yield Entry(
                heading, tuple(sorted(ones, key=len)[:_MOST_EXAMPLES]), last_id, action="add"
            )
