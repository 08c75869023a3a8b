"""The questions that a results folder holds."""

from dataclasses import replace
from pathlib import Path

from polytheme.choices import PROJECT_FILE
from polytheme.output.folder import Folder
from polytheme.project.context import Context
from polytheme.project.history import History
from polytheme.project.ledger import Ledger
from polytheme.project.old_folders import adopt, is_old_question, old_folders
from polytheme.project.project_file import ProjectFile


class Shelf:
    """A project's file and questions. One question's folder leads to the project above it."""

    def __init__(self, context: Context) -> None:
        self.only: str | None = None  # the name of such a folder
        if context.folder and _is_question(path := context.folder.path):
            path = path if path.name not in ("", "..") else path.resolve()
            context, self.only = replace(context, folder=Folder(path.parent)), path.name
        self.context = context
        self.file = ProjectFile(context.folder.path / PROJECT_FILE if context.folder else None)
        self._ledgers: dict[int, Ledger] = {}

    def ledgers(self) -> list[Ledger]:
        """Return all questions, oldest first. An earlier release's results are first taken in."""
        if (root := self.context.folder) and not self._ids() and old_folders(root.path):
            with self.context.working(), self.file.writing():
                for folder in [] if self._ids() else old_folders(root.path):
                    adopt(folder, self.new)
        return [*map(self._ledger, self._ids())]

    def placed(self) -> list[Ledger]:
        """Return the questions that have files, or the one whose folder was named."""
        folders = ((ledger, ledger.about.folder) for ledger in self.ledgers())
        return [its for its, name in folders if name is not None and self.only in (None, name)]

    def new(self) -> Ledger:
        """Add a question. The caller's transaction must also describe it and begin its history."""
        history = History.new(self.file)
        self._ledgers[history.id] = Ledger(history, self.context)
        return self._ledgers[history.id]

    def set_aside(self, ledger: Ledger, successor: Ledger) -> None:
        """Free a question's folder for another. If it holds decisions, it stays in the project."""
        for kind in ("written", "read"):  # its files must not pass for the successor's, edited
            for content in ledger.history.values(kind):
                successor.history.put(kind, content, content)
        if ledger.is_untouched:
            return ledger.history.delete()
        ledger.describe(ledger.about._replace(folder=None))
        return self.context.notice(
            f"These are other answers than {ledger.about.name!r} of {ledger.input.name}. Your "
            "edits to those stay in the project, and come back when you run on them again. To "
            "code new answers with edited themes, use `apply`."
        )

    def _ids(self) -> list[int]:
        return [id for (id,) in self.file.rows("SELECT id FROM questions ORDER BY id")]

    def _ledger(self, id: int) -> Ledger:
        if id not in self._ledgers:
            self._ledgers[id] = Ledger(History(self.file, id), self.context)
        return self._ledgers[id]


def is_results(path: Path) -> bool:
    """Whether a path is a folder of results, of this release or an earlier one."""
    return (path / PROJECT_FILE).is_file() or _is_question(path) or bool(old_folders(path))


def _is_question(path: Path) -> bool:
    """Whether a folder has the files of one among several questions of the project above it."""
    path = path.resolve()
    if (path / PROJECT_FILE).exists() or path == path.parent:
        return False
    if not (path.parent / PROJECT_FILE).is_file():
        return Folder(path.parent).cache.is_dir() and is_old_question(path)
    above = ProjectFile(path.parent / PROJECT_FILE)
    histories = (History(above, id) for (id,) in above.rows("SELECT id FROM questions"))
    return any(history.get("about")["folder"] == path.name for history in histories)
