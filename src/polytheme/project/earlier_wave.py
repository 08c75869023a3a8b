"""The models that `apply` codes a new wave with."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from polytheme.choices import MODEL_FILE, PROJECT_FILE
from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe
from polytheme.model.file import read_model
from polytheme.output.folder import Folder, digest, model_file
from polytheme.output.terms_file import read_terms
from polytheme.progress import Notice, log, silent
from polytheme.project.context import Context
from polytheme.project.ledger import Ledger
from polytheme.project.old_folders import changed_files, old_folders
from polytheme.project.shelf import Shelf
from polytheme.project.taking import take_folder


class Source(NamedTuple):
    """A model, and the question that it is from if it is a project's."""

    model: Codeframe
    ledger: Ledger | None = None


def open_sources(path: Path, context: Context) -> list[Source]:
    """Return the model at a path, or those of a folder's questions, with all their edits."""
    folder = path.parent if path.name == MODEL_FILE else path
    if folder.is_dir() and (ledgers := _ledgers(folder, context)):
        top = [ledger for ledger in ledgers if ledger.about.folder == ""]
        with ledgers[0].context.working():
            return [*map(_with_edits, top or ledgers)]
    paths = [model_file(path)]
    if not paths[0].exists():
        paths = sorted(path.glob(f"*/{MODEL_FILE}")) or paths
    return [Source(read_model(file, context.encoder)) for file in paths]


def earlier_terms(path: Path) -> list[str]:
    """Return what the project of a model masks, since the next wave must mask it too."""
    folder = Folder(path if path.is_dir() else path.parent)
    root = Shelf(Context(folder, None, silent, log, False)).context.folder or folder
    return read_terms(root.path)


def only_model(path: Path, encoder: EncoderChoice, notice: Notice) -> Codeframe:
    """Return the model at a path, with all its edits, for a command that takes just one."""
    first, *others = open_sources(path, Context(None, encoder, silent, notice, False))
    if others:
        raise InputError(f"{path} has several questions. Name the folder of one.")
    return first.model


def _ledgers(folder: Path, context: Context) -> list[Ledger]:
    """Return a folder's questions, unless its files have all that there is to know."""
    shelf, model = Shelf(replace(context, folder=Folder(folder))), folder / MODEL_FILE
    root = shelf.context.folder
    assert root is not None
    if not os.access(root.path, os.W_OK):
        context.notice(f"{folder} is read-only, so its model is used as it was last written.")
        return []
    if not (root.path / PROJECT_FILE).exists():
        edited = any({*changed_files(old)} - {MODEL_FILE} for old in old_folders(root.path))
        return shelf.placed() if edited else []
    # A run on a cluster writes its own model over a project's.
    ledgers, content = shelf.placed(), model.is_file() and digest(model)
    foreign = content == Folder(folder).record["files"].get(MODEL_FILE)
    return [its for its in ledgers if not foreign or its.history.get("written", content)]


def _with_edits(ledger: Ledger) -> Source:
    take_folder(ledger)
    if ledger.is_behind:
        ledger.result()  # this brings its counts up to date, which the new wave is compared with
        ledger.keep_state()
    return Source(ledger.state().codeframe, ledger)
