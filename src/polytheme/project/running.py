"""One run on an input: take the user's edits, find or carry on each question's themes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from polytheme.choices import EXPORTS
from polytheme.editing.matching import model_beside
from polytheme.errors import InputError
from polytheme.llm.language_model import LanguageModel
from polytheme.output.folder import REPORT, Folder
from polytheme.project.assisting import assist
from polytheme.project.breakdowns import Breakdowns
from polytheme.project.exported import usual_stamp
from polytheme.project.ledger import About, Ledger, column_rows
from polytheme.project.masked_names import mask_names
from polytheme.project.placing import find_question, folder_name, nth_of
from polytheme.project.retyped import follow_retyped
from polytheme.project.shelf import Shelf
from polytheme.project.starting import Task, choose_start
from polytheme.project.stored_input import Stored, store_input
from polytheme.project.taking import EDITABLE, is_export, is_from, take_folder
from polytheme.project.taking_codebooks import is_edit, keep_version, take_codebook
from polytheme.project.taking_tables import take_table
from polytheme.reading.codebook import read_codebook
from polytheme.reading.inputs import Input
from polytheme.reading.values import Rows
from polytheme.result.checking import checked_keys
from polytheme.result.set_aside import set_aside_note


class Run(NamedTuple):
    """What the user asked of a run, apart from how themes are found."""

    inputs: Sequence[Path]
    breakdowns: Breakdowns | None  # with None, each question keeps those that it has
    codebook: Path | None = None
    corrections: Path | None = None
    check: int | None = None
    afresh: bool = False
    llm: LanguageModel | None = None
    mask: Sequence[str] = ()
    exports: Sequence[str] = ()


def run_questions(shelf: Shelf, given: Input, tasks: Mapping[int, Task], run: Run) -> list[Ledger]:
    """Bring the question of each column that has a task up to date. No file is written yet."""
    stored, rows = store_input(given), {place: column_rows(given, place) for place in tasks}
    others, found = shelf.ledgers(), dict[int, Ledger | None]()
    for place in tasks:
        found[place] = ledger = find_question(others, stored, place, rows[place])
        others = [other for other in others if other is not ledger]
    folders = _folders(shelf, given, found)
    placed = {name.casefold(): its for its in others if (name := its.about.folder) is not None}
    displaced = {place: placed.get(name.casefold()) for place, name in folders.items()}
    ledgers = [*filter(None, (*found.values(), *displaced.values()))]
    passed = filter(None, (run.codebook, run.corrections))
    edits = [path for path in passed if not any(is_export(its, path) for its in ledgers)]
    if root := shelf.context.folder:
        exports = [*run.exports, *(name for ledger in ledgers for name in ledger.exports)]
        for name in folders.values():
            Folder(root.path / name).check_inputs([*run.inputs, *edits], exports)
    for ledger in ledgers:
        take_folder(ledger)
    tasks = _with_files(tasks, found, run, edits, shelf, given)

    done = []
    for place, task in tasks.items():
        name, columns = given.table.columns[place], given.table.columns
        if len(tasks) > 1:
            shelf.context.notice(f"Question {name!r}")
        old = ledger.about if (ledger := found[place]) else None
        breakdowns = asdict(run.breakdowns) if run.breakdowns else old.breakdowns if old else {}
        about = About(
            name, nth_of(columns, place), place, stored.digest, folders[place], breakdowns
        )
        about = about._replace(to_check=old.to_check if old else 0)
        done.append(
            _run_one(shelf, ledger, task, stored, rows[place], about, run, displaced[place])
        )
    return done


def _folders(shelf: Shelf, given: Input, found: Mapping[int, Ledger | None]) -> dict[int, str]:
    """Give each of several questions a folder of its own. A single one writes to the project's."""
    had = {place: ledger and ledger.about.folder for place, ledger in found.items()}
    if len(had) == 1:
        return {place: name or shelf.only or "" for place, name in had.items()}
    folders = {place: name for place, name in had.items() if name}
    for place in (place for place in had if place not in folders):
        folders[place] = folder_name(given.table.columns[place], place, folders.values())
    return folders


def _with_files(
    tasks: Mapping[int, Task],
    found: Mapping[int, Ledger | None],
    run: Run,
    edits: Sequence[Path],
    shelf: Shelf,
    given: Input,
) -> dict[int, Task]:
    """Give --codebook and --corrections to the questions that they are for.

    An edited file is for the question that it was written for, and one's own codebook is for all.
    """
    tasks, known = dict(tasks), {place: ledger for place, ledger in found.items() if ledger}
    if (path := run.codebook) in edits and path:
        entries, places = read_codebook(path), [*tasks]
        if len(tasks) > 1:
            stamp = usual_stamp(entry.ref for entry in entries)
            places = [place for place, its in known.items() if its.history.get("export", stamp)]
            model = None if places else model_beside(path, entries, shelf.context.encoder)
            asked = given.table.find(model.question or "") if model else []
            places = places or [place for place in asked if place in tasks] or [*tasks]
        tasks |= {n: tasks[n]._replace(codebook=path, entries=entries) for n in places}
    if (path := run.corrections) in edits and path:
        places = (
            [n for n, its in known.items() if is_from(its, path)] if len(tasks) > 1 else [*tasks]
        )
        if len(places) != 1:
            raise InputError("--corrections is for one question. Choose it with --text.")
        tasks |= {n: tasks[n]._replace(corrections=path) for n in places}
    return tasks


def _run_one(
    shelf: Shelf,
    ledger: Ledger | None,
    task: Task,
    stored: Stored,
    rows: Rows,
    about: About,
    run: Run,
    displaced: Ledger | None,
) -> Ledger:
    context = shelf.context
    # Edits to the present themes are decisions, which new options or answers must not give up.
    if ledger and not run.afresh:
        if task.codebook and is_edit(ledger, task.entries):
            take_codebook(ledger, task.codebook, outside=True)
            task = task._replace(codebook=None, entries=())
        if task.corrections and is_from(ledger, task.corrections):
            take_table(ledger, task.corrections, outside=True)
            task = task._replace(corrections=None)
    start = choose_start(ledger, task, rows, context.encoder, run.afresh)
    before = (
        ledger.held.rows if ledger and not start and ledger.about.input != about.input else None
    )
    moved_from = ledger.folder if ledger else None
    with shelf.file.writing():
        if ledger and start and start.basis.kind == "start" and ledger.is_edited:
            context.notice("Your edits were set aside. To have them back, undo this run.")
        ledger = ledger or shelf.new()
        # The files of a question that gives up its folder must not stay there, out of date.
        ledger.add_exports([*(displaced.exports if displaced else ()), *run.exports])
        if displaced:
            shelf.set_aside(displaced, ledger)
        ledger.describe(about, stored, rows)
        if start:
            ledger.begin(*start[:3])
        if start and start.follows_codebook and task.codebook:
            keep_version(ledger, task.codebook, task.entries)
            task = task._replace(codebook=None)
    _move_files(moved_from, ledger.folder, ledger.exports)
    if start and start.basis.kind == "update":
        context.notice(start.summary)
    if before:
        follow_retyped(ledger, before)
    if task.codebook:
        take_codebook(ledger, task.codebook, outside=True)
    if task.corrections:
        take_table(ledger, task.corrections, outside=True)
    mask_names(ledger)
    if run.llm:
        assist(ledger, run.llm)
    codeframe = ledger.result().codeframe
    if run.check:
        ledger.describe(about._replace(to_check=len(checked_keys(codeframe.checks)) + run.check))
    if not codeframe.coder.encoder.english:
        context.notice(
            "The text is not English, so themes have no objects, properties or behaviours."
        )
    if set_aside := set_aside_note(rows, codeframe.coder.cleaner):
        context.notice(set_aside)
    return ledger


def _move_files(source: Folder | None, target: Folder | None, exports: Sequence[str]) -> None:
    """Take a question's files along when it gets a folder of its own."""
    if source and target and source.path != target.path and not target.path.exists():
        with suppress(OSError):  # their edits have been taken, so they may as well stay
            target.path.mkdir()
            names = (*EDITABLE, REPORT, *(EXPORTS[name] for name in exports))
            for name in (name for name in names if (source.path / name).exists()):
                (source.path / name).rename(target.path / name)
