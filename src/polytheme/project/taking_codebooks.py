"""Take a codebook into a project: an exported one that was edited, or the user's own."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from polytheme.editing.matching import as_entries, descends, with_model_ids
from polytheme.errors import InputError
from polytheme.output.folder import digest
from polytheme.project.codebook_edits import Rows, as_edits, as_rows, codebook_changes
from polytheme.project.decisions import Decisions
from polytheme.project.exported import Export, find_export, not_ours, possible_exports, usual_stamp
from polytheme.project.ledger import Ledger
from polytheme.project.taken import Taken, commit, ids_to_store, stored_ids
from polytheme.reading.codebook import Entry, is_exported, read_codebook

Ids = dict[str, int | None]


def is_edit(ledger: Ledger, entries: Sequence[Entry]) -> bool:
    """Whether a codebook is an edit of this question's, and not the user's own."""
    if ledger.history.get("export", usual_stamp(entry.ref for entry in entries)):
        return True
    is_own = not is_exported(entries) and ledger.history.get("version", (ledger.start, "own"))
    return not is_own and descends(entries, ledger.state().codeframe)


def take_codebook(ledger: Ledger, path: Path, outside: bool = False) -> None:
    """Take what changed since a codebook's export, or the last version of one from `outside`."""
    history, content, entries = ledger.history, digest(path), read_codebook(path)
    stamp = usual_stamp(entry.ref for entry in entries)
    version = history.get("version", _version_key(ledger, path, entries)) if outside else None
    export = find_export(ledger, stamp) or _nearest(ledger, entries, stamp, outside)
    if not export and not outside:
        return ledger.context.notice(not_ours(path))
    taken = None
    if version and version["stamp"] == stamp and _keeps_half(entries, version["rows"]):
        before, ids = version["rows"], stored_ids(ledger, version["ids"])
    elif outside and history.get("given", (ledger.start, content)):
        return keep_version(ledger, path, entries)
    elif export and 2 * _renumbered(ledger, entries, export) <= len(entries):
        taken = Taken(ledger, "codebook", export)
        before, ids = export.codebook, taken.ids
        if not stamp and not _keeps_half(entries, before, least=0):
            raise _no_edit(path)
    else:
        before, ids = _first_version(ledger, entries, path, replaces_own=bool(version))

    rows = as_rows(entries, before)
    changes = codebook_changes(before, rows)
    if taken:
        taken.report_missing(changes, path.name, {*before, *rows})
        changes = taken.new(changes, path.name)
    codeframe, notice = ledger.state().codeframe, ledger.context.notice
    edits = [*as_edits(changes, before | rows, ids, codeframe, ledger.last_id, notice)]
    edits = _with_sizes(edits, export, ids) if taken and export else edits
    records = [partial(_keep, ledger, path, entries, content, rows, ids)] * outside
    return commit(ledger, Decisions(edits), path.name, *records, *[taken.save] if taken else ())


def keep_version(ledger: Ledger, path: Path, entries: Sequence[Entry]) -> None:
    """Record a codebook that the model already follows, to compare its next version with."""
    rows, codeframe = as_rows(entries, {}), ledger.state().codeframe
    ids = {key: codeframe.named(row["name"]) for key, row in rows.items()}
    _keep(ledger, path, entries, digest(path), rows, ids)


def _keep(
    ledger: Ledger, path: Path, entries: Sequence[Entry], content: str, rows: Rows, ids: Ids
) -> None:
    stamp, present = usual_stamp(entry.ref for entry in entries), {k: ids.get(k) for k in rows}
    version = {"stamp": stamp, "rows": rows, "ids": ids_to_store(ledger, present)}
    ledger.history.put("version", _version_key(ledger, path, entries), version)
    ledger.history.put("given", (ledger.start, content), True)


def _version_key(ledger: Ledger, path: Path, entries: Sequence[Entry]) -> object:
    """Tell edited copies apart by their paths. The user's own codebook may be saved anywhere."""
    return ledger.start, str(path.resolve()) if is_exported(entries) else "own"


def _keeps_half(entries: Sequence[Entry], before: Rows, least: float = 0.5) -> bool:
    kept = len(as_rows(entries, before).keys() & before.keys())
    return kept >= least * len(before) and (kept > 0 or not before)


def _nearest(
    ledger: Ledger, entries: Sequence[Entry], stamp: str | None, outside: bool
) -> Export | None:
    """Return the export that a codebook without refs differs least from, if it can be from one."""
    if outside and (
        stamp or not is_exported(entries) or not descends(entries, ledger.state().codeframe)
    ):
        return None
    exports = [*possible_exports(ledger, stamp)]
    if outside:
        same_fit = (export for export in exports if export.start == ledger.start)
        exports = [export for export in same_fit if not _renumbered(ledger, entries, export)]

    def distance(export: Export) -> int:
        changes = codebook_changes(export.codebook, as_rows(entries, export.codebook))
        return sum(map(len, changes.values()))

    return min(exports, key=distance, default=None)


def _renumbered(ledger: Ledger, entries: Sequence[Entry], export: Export) -> int:
    """Return how many rows have the quotes of a theme with another id."""
    if export.start != ledger.start or export.base_id != ledger.basis.last_id:
        return 0
    pairs = zip(entries, with_model_ids(entries, ledger.state().codeframe), strict=True)
    return sum(entry.id != matched.id and entry.id in export.ids for entry, matched in pairs)


def _with_sizes(edits: Iterable[Entry], export: Export, ids: Ids) -> list[Entry]:
    """Note in each drop how large its theme was in the export that the user saw."""
    sizes = {ids.get(str(id)): n for id, n in zip(export.ids, export.sizes, strict=True)}
    return [e._replace(number=sizes.get(e.id)) if e.action == "drop" else e for e in edits]


def _first_version(
    ledger: Ledger, entries: Sequence[Entry], path: Path, replaces_own: bool
) -> tuple[Rows, Ids]:
    """Return what to compare a codebook with, where nothing says what it was made from."""
    codeframe = ledger.state().codeframe
    if descends(entries, codeframe):
        pairs = zip(entries, with_model_ids(entries, codeframe), strict=True)
        keys = {matched.id: str(entry.id) for entry, matched in pairs}
        rows = as_rows(as_entries(codeframe), {})
        ids: Ids = {keys.get(id, f"#{id}"): id for id in codeframe.ids}
        return {key: rows[str(id)] for key, id in ids.items()}, ids
    if replaces_own:
        raise InputError(
            f"{path} has under half of the codes that your edits were made on. To code to it and "
            "set those edits aside, add --afresh. Or use another --out."
        )
    if ledger.basis.wave or codeframe.coder.segmenter.noun == "document":
        raise _no_edit(path)
    return {}, {}  # its codes join the themes


def _no_edit(path: Path) -> InputError:
    return InputError(
        f"{path} is not an edit of this model's codebook. Keep the id column and the examples, or "
        "code to it afresh with `themes` and another --out."
    )
