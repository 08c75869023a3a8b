"""Carry a user's edits from one run into the next: to the codebook, and to single answers."""

import heapq
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from polytheme.choices import MODEL_FILE
from polytheme.cli.console import notice
from polytheme.editing.correct import correct, correct_sentiment
from polytheme.editing.matching import as_edit, descends, model_beside
from polytheme.editing.revise import revise
from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe, ThemeKey
from polytheme.model.file import read_model
from polytheme.output.folder import CHECK, CODEBOOK, CODED, WORKBOOK, Folder, digest
from polytheme.plurals import plural
from polytheme.progress import Progress
from polytheme.reading.codebook import Entry, read_codebook
from polytheme.reading.values import Rows, read_rows
from polytheme.result.checking import checked_keys
from polytheme.result.coded_rows import CodedRows, code_rows
from polytheme.result.corrections import read_corrections

_SKETCH = 64


class Task(NamedTuple):
    """How a command gets its themes when there is no edited earlier run to continue from."""

    settings: dict[str, Any]  # every setting that affects the themes, as JSON values
    start: Codeframe | Callable[[Rows, Sequence[Entry] | None], CodedRows]
    codebook: Path | None = None
    corrections: Path | None = None


class Outcome(NamedTuple):
    """A result, what to record of the run, and the earlier files to keep a copy of."""

    result: CodedRows
    run: dict[str, Any]
    keep: Sequence[str]


def carry_on(
    task: Task, folder: Folder | None, column: str, texts: Sequence[str], progress: Progress
) -> Outcome:
    """Code texts, continuing from the folder's model if the user edited a run on these texts."""
    encoder, rows = task.settings["encoder"], read_rows(texts)
    entries = read_codebook(task.codebook) if task.codebook else []
    run: dict[str, Any] = {
        "settings": task.settings,
        "codebook": task.codebook and digest(task.codebook),
        "corrections": task.corrections and digest(task.corrections),
        "texts": folder and heapq.nsmallest(_SKETCH, set(_hashes(rows))),
    }
    model, corrections = None, [task.corrections] if task.corrections else []
    earlier = folder if folder and _has_model_of(folder, rows) else None
    same_options = earlier and earlier.record.get("settings") == task.settings
    if earlier and same_options and run["codebook"] not in (None, earlier.record.get("codebook")):
        saved = read_model(earlier.path / MODEL_FILE, encoder)
        # Starting afresh from the changed codebook would give up the answers that were checked.
        entries = (checked_keys(saved.checks) and as_edit(entries, saved)) or entries
    if earlier and folder and (model := _earlier_model(folder, run, entries, encoder)):
        notice(f"Carrying on from your edits in {folder.path}")
        # Skip a corrections file that the last run already applied. Its untouched rows still show
        # the old themes, so reading it again would undo what the model learned from it.
        if run["corrections"] == folder.record.get("corrections"):
            corrections = []
        corrections += [path for name in (CODED, WORKBOOK, CHECK) if (path := folder.edited(name))]
        run["settings"] = folder.record.get("settings")
        if run["codebook"] in (None, folder.record.get("codebook")):
            entries = read_codebook(path) if (path := folder.edited(CODEBOOK)) else []
            run["codebook"] = folder.record.get("codebook")
    keep = [MODEL_FILE] if folder and folder.record.get("edited") and not model else []
    run["edited"] = bool(model or entries or corrections)
    if isinstance(task.start, Codeframe):
        model = model or task.start
    elif not (model := model or model_beside(task.codebook, entries, encoder)):
        result = task.start(rows, entries or None)
        if not corrections:
            return Outcome(result, run, keep)
        model, entries = result.codeframe, []
    model = _corrected(model, corrections, column, rows.distinct)
    if entries:
        if not descends(entries, model):
            raise InputError(
                f"{task.codebook or CODEBOOK} is not an edit of this model's codebook. Keep the id "
                "column and the examples, or code to it afresh with `themes` and another --out."
            )
        model = revise(model, entries, rows, task.settings.get("seed", 0))
    result = code_rows(model, rows, progress)
    return Outcome(result if isinstance(task.start, Codeframe) else result.refitted(), run, keep)


def _hashes(rows: Rows) -> Iterator[int]:
    return (zlib.crc32(text.encode(errors="replace")) for text in rows.distinct)


def _has_model_of(folder: Folder, rows: Rows) -> bool:
    """Whether the folder's last run was on mostly the same texts."""
    sketch = folder.record.get("texts", [])
    same_texts = 2 * len(set(sketch).intersection(_hashes(rows))) >= len(sketch) > 0
    return same_texts and (folder.path / MODEL_FILE).is_file()


def _earlier_model(
    folder: Folder, run: dict[str, Any], entries: Sequence[Entry], encoder: Any
) -> Codeframe | None:
    record = folder.record
    if model := model_beside(folder.path / CODEBOOK, entries, encoder):
        return model
    if run["codebook"] not in (None, record.get("codebook")):
        return None
    names = (MODEL_FILE, CODEBOOK, CODED, WORKBOOK, CHECK)
    if record.get("settings") == run["settings"] and (
        record.get("edited") or any(map(folder.edited, names))
    ):
        return read_model(folder.path / MODEL_FILE, encoder)
    return None


def _corrected(
    model: Codeframe, paths: Sequence[Path], column: str, texts: Sequence[str]
) -> Codeframe:
    corrections: dict[str, set[int]] = {}
    sentiments: dict[str, dict[ThemeKey, str]] = {}
    for path in dict.fromkeys(path.resolve() for path in paths):
        in_file, tones = read_corrections(path, model, column, texts)
        for text, labels in tones.items():
            sentiments.setdefault(text, {}).update(labels.items())
        if clash := [
            text for text in in_file if corrections.get(text, in_file[text]) != in_file[text]
        ]:
            raise InputError(
                f"{path} and another file correct the answer {clash[0][:80]!r} in different ways. "
                "Make them agree."
            )
        corrections |= in_file
        notice(
            f"{path.name}: {plural(len(in_file.keys() | tones), 'answer')} corrected or confirmed"
        )
    model = correct_sentiment(model, sentiments) if sentiments else model
    return correct(model, corrections) if corrections else model
