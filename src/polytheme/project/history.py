"""One question's part of the project's file: its steps, and the records that go with them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from polytheme.errors import InputError, ProjectFileError
from polytheme.project.decisions import Basis, Decisions, Step
from polytheme.project.project_file import ProjectFile


class History:
    """A question's steps and records. Adding, undoing or redoing a step raises the revision."""

    def __init__(self, file: ProjectFile, id: int) -> None:
        self.file, self.id = file, id
        self._parsed: dict[int, Step] = {}

    @classmethod
    def new(cls, file: ProjectFile) -> History:
        """Add a question, inside the transaction that gives it its first step."""
        file.rows("INSERT INTO questions (revision) VALUES (0)")
        return cls(file, file.rows("SELECT last_insert_rowid()")[0][0])

    @property
    def revision(self) -> int:
        """The number of changes so far."""
        if not (rows := self.file.rows("SELECT revision FROM questions WHERE id = ?", self.id)):
            raise InputError("A later run has replaced this question. Open the project again.")
        return int(rows[0][0])

    def advance(self) -> int:
        """Raise the revision, and return it."""
        self.file.rows("UPDATE questions SET revision = revision + 1 WHERE id = ?", self.id)
        return self.revision

    def steps(self) -> list[Step]:
        """Return all steps, oldest first."""
        query = """SELECT revision, undone, CASE WHEN revision > ? THEN content END
            FROM steps WHERE question = ? ORDER BY revision"""
        rows = self.file.rows(query, max(self._parsed, default=0), self.id)
        try:
            new = {n: Step.of(n, json.loads(content)) for n, _, content in rows if content}
        except (LookupError, TypeError, ValueError) as error:
            raise self.damaged() from error
        self._parsed = parsed = self._parsed | new
        return [replace(parsed[n], undone=True) if undone else parsed[n] for n, undone, _ in rows]

    def in_force(self) -> list[Step]:
        """Return the steps since the last start that are not undone, that start included."""
        steps = [step for step in self.steps() if not step.undone]
        starts = (n for n, step in enumerate(steps) if step.basis and step.basis.kind == "start")
        return steps[max(starts, default=0) :]

    def add(
        self,
        source: str,
        summary: list[str],
        decisions: Decisions | None = None,
        basis: Basis | None = None,
    ) -> Step:
        """Add a step. It is on disk when this returns, or when the transaction around it ends."""
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        with self.file.writing():
            made = decisions or Decisions()
            step = Step(self.advance(), time, source, tuple(summary), False, made, basis)
            values = self.id, step.revision, json.dumps(step.stored())
            self.file.rows("INSERT INTO steps VALUES (?, ?, ?, NULL)", *values)
        return step

    def to_undo(self) -> Step | None:
        """Return the latest step that is not undone, unless it is the very first."""
        return [None, *[step for step in self.steps() if not step.undone][1:]][-1]

    def to_redo(self) -> Step | None:
        """Return the step that was undone last, unless there has been a new step since."""
        query = """SELECT revision FROM steps WHERE question = ?1 AND undone >
            (SELECT max(revision) FROM steps WHERE question = ?1) ORDER BY undone DESC LIMIT 1"""
        found = [revision for (revision,) in self.file.rows(query, self.id)]
        return next((step for step in self.steps() if step.revision in found), None)

    def undo(self, revision: int | None = None) -> Step:
        """Undo the latest step. If that is not the one of this `revision`, refuse."""
        with self.file.writing():
            return self.undo_together([_expected(self.to_undo(), revision, "undo")])

    def redo(self, revision: int | None = None) -> Step:
        """Bring back what was undone last."""
        query = """UPDATE steps SET undone = NULL WHERE question = ?1 AND undone =
            (SELECT undone FROM steps WHERE question = ?1 AND revision = ?2)"""
        with self.file.writing():
            step = _expected(self.to_redo(), revision, "redo")
            self.file.rows(query, self.id, step.revision)
            self.advance()
        return replace(step, undone=False)

    def undo_together(self, steps: Sequence[Step]) -> Step:
        """Undo some steps as one, wherever they stand, and return the last."""
        query = "UPDATE steps SET undone = ? WHERE question = ? AND revision = ?"
        with self.file.writing():
            now = self.advance()
            for step in steps:
                self.file.rows(query, now, self.id, step.revision)
        return replace(steps[-1], undone=True)

    def get(self, kind: str, key: object = "") -> Any:
        """Return a record's value, or None if there is no such record."""
        query = "SELECT value FROM records WHERE question = ? AND kind = ? AND key = ?"
        rows = self.file.rows(query, self.id, kind, ascii(key))
        return json.loads(rows[0][0]) if rows else None

    def blob(self, kind: str, key: object) -> bytes:
        """Return the large value of a record."""
        query = """SELECT digest, data FROM records JOIN blobs USING (digest)
            WHERE question = ? AND kind = ? AND key = ?"""
        rows = self.file.rows(query, self.id, kind, ascii(key))
        if not rows or hashlib.sha256(rows[0][1]).hexdigest() != rows[0][0]:
            raise self.damaged()
        return bytes(rows[0][1])

    def values(self, kind: str) -> list[Any]:
        """Return the values of all records of a kind, oldest first."""
        query = "SELECT value FROM records WHERE question = ? AND kind = ? ORDER BY rowid"
        return [json.loads(value) for (value,) in self.file.rows(query, self.id, kind)]

    def put(self, kind: str, key: object, value: object, blob: bytes | None = None) -> None:
        """Add or replace a record."""
        digest = None if blob is None else hashlib.sha256(blob).hexdigest()
        with self.file.writing():
            if blob is not None:
                self.file.rows("INSERT OR IGNORE INTO blobs VALUES (?, ?)", digest, blob)
            values = self.id, kind, ascii(key), json.dumps(value), digest
            self.file.rows("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)", *values)

    def forget(self, kind: str, key: object = None) -> None:
        """Delete a record, or with no key all of a kind."""
        query = "DELETE FROM records WHERE question = ? AND kind = ? AND key = coalesce(?, key)"
        with self.file.writing():
            self.file.rows(query, self.id, kind, None if key is None else ascii(key))

    def forget_steps(self) -> None:
        """Delete all steps. This is only for a history that holds no decision."""
        self.file.rows("DELETE FROM steps WHERE question = ?", self.id)

    def delete(self) -> None:
        """Remove the question. This too is only for one that holds no decision."""
        self.file.rows("DELETE FROM questions WHERE id = ?", self.id)

    def damaged(self) -> ProjectFileError:
        """Return the error for content that cannot be read."""
        return ProjectFileError(
            f"{self.file.path} is damaged. Restore it from a backup, or move it away: the folder "
            "then carries on from the model beside it."
        )


def _expected(step: Step | None, revision: int | None, verb: str) -> Step:
    if step is None:
        raise InputError(f"There is nothing to {verb}.")
    if revision not in (None, step.revision):
        raise InputError(f"The project was changed elsewhere. Look again before you {verb}.")
    return step
