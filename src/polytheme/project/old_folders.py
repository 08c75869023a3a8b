"""Take in a results folder of 0.2.0 to 0.5.0, which has a model and files but no project."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from polytheme.choices import MODEL_FILE, PROJECT_FILE
from polytheme.encoding.memory import VECTORS_FILE
from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe
from polytheme.model.file import read_model
from polytheme.model.old_formats import Lessons
from polytheme.model.tones import LABELS
from polytheme.output.folder import CODED, CODED_SHEET, WORKBOOK, Folder, digest
from polytheme.project.decisions import Basis
from polytheme.project.exported import OLD, Export
from polytheme.project.ledger import About, Ledger
from polytheme.project.placing import nth_of
from polytheme.project.stored_input import store_input
from polytheme.project.taking import EDITABLE
from polytheme.project.taking_tables import compare, read_coded
from polytheme.reading import files
from polytheme.reading.inputs import Input, Origin
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table, fold
from polytheme.safe import as_typed

_STATUS = re.compile(r"status(?: \(coded\))*")


def old_folders(root: Path) -> list[Folder]:
    """Return a folder if it has a model, and those in it that belong to single questions."""
    inside = (path.parent for path in sorted(root.glob(f"*/{MODEL_FILE}")))
    paths = [*[root] * _has_results(root), *filter(is_old_question, inside)]
    return [*map(Folder, paths)]


def is_old_question(path: Path) -> bool:
    """Whether a folder has one of several questions' files. Their vectors were kept above it."""
    return _has_results(path) and not any(
        own.exists() for own in (path / PROJECT_FILE, Folder(path).cache / VECTORS_FILE)
    )


def _has_results(path: Path) -> bool:
    has_rows = Folder(path).record.get("texts") or any(
        (path / n).exists() for n in (CODED, WORKBOOK)
    )
    return (path / MODEL_FILE).is_file() and bool(has_rows)


def changed_files(folder: Folder) -> list[str]:
    """Return the names of the files that are not known to be as they were written."""
    written = folder.record["files"]
    paths = (folder.path / name for name in EDITABLE)
    return [
        path.name for path in paths if path.is_file() and digest(path) != written.get(path.name)
    ]


def adopt(folder: Folder, new: Callable[[], Ledger]) -> None:
    """Make a question of a folder. What its user has changed is then taken like any other edit."""
    record, changed, ledger = folder.record, changed_files(folder), new()
    root, settings = ledger.context.folder, record.get("settings")
    assert root is not None
    encoder = (settings or {}).get("encoder")
    model = read_model(folder.path / MODEL_FILE, ledger.context.encoder or encoder)
    tables = [folder.path / name for name in (CODED, WORKBOOK) if (folder.path / name).is_file()]
    tables.sort(key=lambda path: path.name in changed)
    given = _input(tables, model)
    stored, columns = store_input(given), given.table.columns
    place = _place(given.table, model, folder, record)
    name = "" if folder.path == root.path else folder.path.name
    about = About(columns[place], nth_of(columns, place), place, stored.digest, name, {})
    ledger.describe(about._replace(to_check=record.get("to check", 0)), stored)

    source = (settings or {}).get("model")
    edited = record.get("edited", True) or MODEL_FILE in changed
    settings = settings and {**settings, "only_codes": True}  # it was not recorded
    basis = Basis("start", model.last_id, settings, encoder, source, bool(source), bool(edited))
    ledger.begin(basis, "Took the model that the folder had", model)
    history = ledger.history
    for content in filter(None, (record.get("codebook"), record.get("corrections"))):
        history.put("given", (ledger.start, content), True)
    for content in (*record["files"].values(), digest(folder.path / MODEL_FILE)):
        history.put("written", content, content)

    export = Export.of(ledger, ledger.coded(model))
    export = replace(export, stamp=OLD, checked=[False] * len(export.keys))
    if tables and tables[0].name not in changed:
        export = _as_written(ledger, export, tables[0])
    export.store(ledger)
    if model.coder.corrections:  # a table from before they were made must not take them back
        layers = tuple(layer for layer in model.coder.layers if not isinstance(layer, Lessons))
        draft = ledger.coded(replace(model, coder=replace(model.coder.drafter(), layers=layers)))
        replace(export, stamp=f"{OLD} draft", mentions=Export.of(ledger, draft).mentions).store(
            ledger
        )
    history.put("last export", "", {"stamp": OLD, "revision": history.revision})


def _input(tables: list[Path], model: Codeframe) -> Input:
    """Get the user's own columns back from a coded table. With none, the question has no rows."""
    for path in tables:
        with suppress(InputError, ValueError):
            header, *rows = files.read_grid(path, ["themes"], CODED_SHEET)
            pairs = enumerate(zip(map(fold, header), map(fold, header[1:]), strict=False))
            own = max(
                n for n, (a, b) in pairs if n and _STATUS.fullmatch(a) and b.startswith("themes")
            )
            cells = Packed(([*map(as_typed, row[:own])] for row in rows if any(row)), "")
            table = Table(path.name, [*map(as_typed, header[:own])], cells)
            name = model.wave.name if model.wave else path.name
            return Input(table, [], [Origin(name, "", range(2, table.size + 2))], [])
    return Input(Table("", [model.question or "text"], Packed([])), [], [Origin("", "", [])], [])


def _place(table: Table, model: Codeframe, folder: Folder, record: dict[str, Any]) -> int:
    """Return the column of the answers. The record has the hashes of some of them."""
    hashes, named = {*record.get("texts", ())}, table.find(model.question or "")

    def signs(place: int) -> tuple[object, ...]:
        texts = [*map(str, table.column(place))]
        found = hashes.intersection(zlib.crc32(text.encode(errors="replace")) for text in texts)
        # The second of two questions with one heading had its column's number in its folder's name.
        numbered = place in named[1:] and folder.path.name.endswith(f"-{place + 1}")
        return numbered, len(found), place in named, -place if named else sum(map(len, texts))

    return max(range(len(table.columns)), key=signs)


def _as_written(ledger: Ledger, export: Export, unchanged: Path) -> Export:
    """Put in the coding that a table shows. A fix since can have changed how the model codes."""
    table = read_coded(unchanged, ledger.about.name).without_refs()
    changes, mentions = compare(ledger, table, export).changes, [*export.mentions]
    for answer, key in ((n, key) for n, key in enumerate(export.keys) if key in changes):
        cells, shown = changes[key], export.shown(answer)
        ids = (id for id in export.ids if cells.get(str(id), id in shown))
        labels = ((id, cells.get(f"~{id}", shown.get(id, "neutral"))) for id in ids)
        mentions[answer] = [n for id, label in labels for n in (id, LABELS.index(label))]
    return replace(export, mentions=mentions)
