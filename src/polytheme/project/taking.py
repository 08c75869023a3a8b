"""Take what a user changed in the exported files into the project."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from polytheme.choices import MODEL_FILE
from polytheme.editing.matching import as_entries, descends
from polytheme.errors import InputError
from polytheme.model.file import read_model
from polytheme.output.folder import CHECK, CODEBOOK, CODED, WORKBOOK, digest
from polytheme.project.ledger import Ledger
from polytheme.project.taking_codebooks import take_codebook
from polytheme.project.taking_tables import read_coded, take_table

EDITABLE = (MODEL_FILE, CODEBOOK, CODED, WORKBOOK, CHECK)  # in the order in which they are taken


def take_folder(ledger: Ledger) -> None:
    """Take the edits in the question's exported files."""
    for path, content in [*unread_files(ledger)]:
        take = {MODEL_FILE: _take_model, CODEBOOK: take_codebook}.get(path.name, take_table)
        take(ledger, path)
        # The hash is from before the reading, so a file that was saved meanwhile is read again.
        ledger.history.put("read", content, content)
    if (folder := ledger.folder) is not None:
        # A spreadsheet program offers to save a CSV file as a workbook, beside it.
        _take_workbook(ledger, (folder.path / CODEBOOK).with_suffix(".xlsx"), take_codebook)
        _take_workbook(ledger, (folder.path / CHECK).with_suffix(".xlsx"), take_table)


def _take_workbook(ledger: Ledger, path: Path, take: Callable[[Ledger, Path], None]) -> None:
    content = path.is_file() and digest(path)
    if content and not ledger.history.get("written", content) and is_from(ledger, path):
        take(ledger, path)
        ledger.history.put("written", content, content)


def is_from(ledger: Ledger, path: Path) -> bool:
    """Whether a table or a codebook has the refs of one of a question's exports."""
    with suppress(InputError):  # a file that is passed is read again, and its fault reported then
        return bool(ledger.history.get("export", read_coded(path, ledger.about.name).stamp))
    return False


def unread_files(ledger: Ledger) -> Iterator[tuple[Path, str]]:
    """Yield each exported file whose content was neither written nor read before, with its hash."""
    history, folder = ledger.history, ledger.folder
    if folder is None or not history.values("export"):
        return
    known = {*history.values("written"), *history.values("read"), *folder.record["files"].values()}
    for path in (folder.path / name for name in EDITABLE):
        if path.is_file() and (content := digest(path)) not in known:
            yield path, content


def is_export(ledger: Ledger, path: Path) -> bool:
    """Whether a path is one of the files that `take_folder` reads."""
    folder = ledger.folder
    if folder is None or not path.is_file() or not ledger.history.values("export"):
        return False
    return path.name in EDITABLE and path.resolve().parent == folder.path.resolve()


def _take_model(ledger: Ledger, path: Path) -> None:
    """Take a model that was edited in Python and saved over the exported one."""
    model, basis = read_model(path, ledger.context.encoder or ledger.basis.encoder), ledger.basis
    if ledger.is_behind or not descends(as_entries(model), ledger.state().codeframe):
        ledger.context.notice(
            f"{path.name} was not used, since it lacks the project's latest themes or decisions. "
            "To code with it, use `apply` and another --out."
        )
        return
    ledger.begin(basis._replace(kind="replace"), "Took the edited model", model, path.name)
    ledger.context.notice(f"{path.name}: Took the edited model")
