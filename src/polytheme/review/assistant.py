"""Let the page set the language model to work, if the command named one."""

import threading
from functools import partial

from polytheme.errors import InputError, PolythemeError
from polytheme.llm.language_model import open_llm
from polytheme.project.assisting import Assignment, accept, ask, assign
from polytheme.project.ledger import Ledger
from polytheme.review.desk import Desk


class Assistant:
    """Makes the requests on a thread of its own, so that the user can go on checking meanwhile."""

    def __init__(
        self,
        desk: Desk,
        llm: str | None = None,
        llm_model: str | None = None,
        llm_sample: int | None = None,
    ) -> None:
        self._desk, self._llm = desk, open_llm(llm, llm_model, llm_sample, desk.notice)
        self._asking = threading.Lock()
        self._show("")

    def assignment(self, id: int) -> Assignment:
        """Return what would be sent for a question."""
        if (llm := self._llm) is None:
            raise InputError("No language model was named. Run `polytheme review` with --llm.")
        ledger = self._desk.question(id).ledger
        return self._desk.run(None, partial(assign, ledger, llm))

    def start(self, id: int, announcement: str) -> None:
        """Begin, unless more would now be sent than the user was told."""
        assignment, ledger = self.assignment(id), self._desk.question(id).ledger
        if assignment.plan.announcement != announcement:
            raise InputError("The project has changed meanwhile. Close this, and look again.")
        if not self._asking.acquire(blocking=False):
            raise InputError("The language model is at work already. Wait until it has finished.")
        self._show("Asking the language model")
        threading.Thread(target=self._work, args=(id, ledger, assignment), daemon=True).start()

    def _work(self, id: int, ledger: Ledger, assignment: Assignment) -> None:
        try:
            advice = ask(
                ledger,
                assignment,
                lambda stage, done, total: self._show(f"{stage} {done / total:.0%}"),
            )
            self._desk.run(id, partial(accept, ledger, assignment, advice))
        except PolythemeError as error:
            self._desk.notice(str(error))
        finally:
            self._show("")
            self._asking.release()

    def _show(self, busy: str) -> None:
        self._desk.publish(llm=self._llm and {"name": self._llm.name, "busy": busy})
