"""Do a project's slow work on one thread, so that requests can read and check without waiting."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError, PolythemeError
from polytheme.project.opened import Project
from polytheme.project.question import Question
from polytheme.review.view import SOURCE, Accuracy, View, measure_accuracy, take_view

_LOOK_SECONDS = 0.5  # between looks for changes by other processes
_STALE = 10  # revisions after which new checks no longer put off measuring accuracy
_MOST_NOTICES = 50


class _Interrupted(Exception):
    """Something more urgent has come up."""


class Desk:
    """Holds the latest view of each question that a page has asked for, and keeps it up to date."""

    def __init__(self, folder: Path, encoder: EncoderChoice = None) -> None:
        self.version, self.busy = 0, ""  # any change raises the version
        self.llm: dict[str, str] | None = None  # its name, and what it is doing
        self.notices: list[tuple[int, str]] = []
        self.views: dict[int, View] = {}
        self.accuracies: dict[int, Accuracy] = {}
        self.failures: dict[int, tuple[int, str]] = {}  # the revision that failed, and why
        self._changed, self._watched = threading.Condition(), list[int]()
        self._jobs = SimpleQueue[Callable[[], None] | None]()
        self.project = Project(
            folder, encoder=encoder, progress=self._progress, notice=self.notice, in_memory=True
        )
        self._worker = threading.Thread(target=self._work, daemon=True)

    def questions(self) -> dict[int, Question]:
        """Return the project's questions by their ids."""
        return {its.history.id: Question(its, SOURCE) for its in self.project.shelf.placed()}

    def question(self, id: int) -> Question:
        """Return one question."""
        if (question := self.questions().get(id)) is None:
            raise InputError("A later run has replaced this question. Reload the page.")
        return question

    def view(self, id: int) -> View:
        """Return a question's latest view."""
        if id not in self.views:
            raise InputError("The answers are still being read. Try again in a moment.")
        return self.views[id]

    def watch(self, id: int) -> None:
        """Keep a question's view up to date from now on, starting at once."""
        if id not in self._watched:
            self._watched = [id, *self._watched]
        self._jobs.put(lambda: None)  # an empty job, to wake the worker

    def is_watched(self, id: int) -> bool:
        """Whether a page has asked for a question."""
        return id in self._watched

    def wait(self, version: int, seconds: float) -> None:
        """Wait until anything has changed since a version, or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: self.version != version, seconds)

    def run[T](self, id: int | None, job: Callable[[], T]) -> T:
        """Have the worker do a job and then renew a question's view, and wait for that."""
        done = Future[T]()

        def work() -> None:
            try:
                with self.project.shelf.context.working():
                    value = job()
                self._refresh([id] if id else [])
                done.set_result(value)
            except Exception as error:
                done.set_exception(error)

        self._jobs.put(work)
        return done.result()

    def open(self) -> None:
        """Start the worker."""
        self._worker.start()

    def close(self) -> None:
        """Let the worker finish its jobs, and stop it."""
        self._jobs.put(None)
        self._worker.join()

    def _work(self) -> None:
        while True:
            with suppress(Empty):
                if (job := self._jobs.get(timeout=_LOOK_SECONDS)) is None:
                    return
                job()
            if self._jobs.empty():
                self._refresh(self._watched)
                self._refresh(self._watched, self._measure)
            if self.busy:
                self.publish(busy="")

    def _refresh(self, ids: Sequence[int], renew: Callable[[int, int], None] | None = None) -> None:
        for id in ids:
            revision = -1
            try:
                revision = self.question(id).ledger.history.revision
                if self.failures.get(id, (None,))[0] != revision:
                    (renew or self._renew)(id, revision)
            except _Interrupted:
                return
            except Exception as error:  # the worker must outlive any fault, and the page shows it
                failure = revision, str(error) if isinstance(error, PolythemeError) else repr(error)
                if self.failures.get(id) != failure:
                    self.publish(failures=self.failures | {id: failure})

    def _renew(self, id: int, revision: int) -> None:
        before, question = self.views.get(id), self.question(id)
        if before and before.revision == revision and id not in self.failures:
            return
        self.publish(busy="Updating the coding" if before else "Reading the answers")
        if before is None:
            try:
                question.take_edits()
            except InputError as error:  # a slip in a spreadsheet must not keep the page shut
                self.notice(str(error))
        failures = {other: failure for other, failure in self.failures.items() if other != id}
        self.publish(
            views=self.views | {id: take_view(question, before)}, failures=failures, busy=""
        )

    def _measure(self, id: int, revision: int) -> None:
        view, last = self.views.get(id), self.accuracies.get(id)
        if view is None or (last and last.revision == view.revision):
            return
        overdue, history = last and view.revision - last.revision >= _STALE, view.ledger.history

        def give_way(*_: Any) -> None:
            # A waiting job is an edit, a request or the wake-up after a check, and goes first.
            # But a steady run of checks must not put off the measurement for ever.
            if not self._jobs.empty() and not (overdue and history.revision != view.revision):
                raise _Interrupted

        self.publish(accuracies=self.accuracies | {id: measure_accuracy(view, give_way)})

    def retry(self, id: int) -> None:
        """Try again to renew a view that failed."""
        self.publish(failures={other: its for other, its in self.failures.items() if other != id})
        self.watch(id)

    def _progress(self, stage: str, done: int, total: int) -> None:
        self.publish(busy=f"{stage} {done / total:.0%}" if total > 2 else stage)

    def notice(self, line: str) -> None:
        """Show a line in every open page."""
        self.publish(notices=[*self.notices, (self.version + 1, line)][-_MOST_NOTICES:])

    def publish(self, **values: object) -> None:
        """Set some attributes, and wake the requests that wait for a change."""
        with self._changed:
            vars(self).update(values)
            self.version += 1
            self._changed.notify_all()
