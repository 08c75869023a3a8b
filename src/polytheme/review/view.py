"""A question as it was at one revision. Requests read this while the worker makes the next."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polytheme.api.model import Result
from polytheme.arrays import Floats, Ints
from polytheme.findings import study
from polytheme.findings.audits import audit_checks
from polytheme.findings.reliability import Reliability, gain_from_doubling
from polytheme.model.corrected import text_key
from polytheme.model.taught import BY_A_PERSON
from polytheme.progress import Progress
from polytheme.project.ledger import Ledger
from polytheme.project.question import Question

SOURCE = "review page"


class View(NamedTuple):
    """The coding, with all that requests need of it worked out beforehand."""

    ledger: Ledger
    revision: int
    numbering: str
    result: Result
    names: Mapping[int, str]  # of every theme that there has been
    rows: Ints  # each distinct answer's first row
    row_names: Sequence[int | str]
    vectors: Sequence[Floats]  # of the distinct answers, in batches, unless they are too many
    moved: int | None  # the rows whose themes differ from those in the view before

    def newly_checked(self) -> set[str]:
        """Return the keys of the answers that were checked since this view was made."""
        steps = (
            s for s in self.ledger.history.steps() if s.revision > self.revision and not s.undone
        )
        checks = (check for step in steps for check in step.decisions.checks)
        return {text_key(check.text) for check in checks if check.origin in BY_A_PERSON}


class Accuracy(NamedTuple):
    """How well a view agrees with its checks."""

    revision: int
    reliability: Reliability
    gain: float | None  # in kappa, from the second half of the checks


def take_view(question: Question, before: View | None) -> View:
    """Bring a question's coding up to date."""
    ledger = question.ledger
    with ledger.context.working():
        # Read first, so that a check which comes in meanwhile counts as newer than the view.
        revision, numbering = ledger.history.revision, ledger.numbering
        result, names = ledger.result(), ledger.state().names
        vectors = [batch.text_vectors for batch in ledger.held.segments(result.codeframe.coder)]
    # These are cached, so reading them here saves a request from waiting for them.
    for name in ("labels", "status", "mentions", "checked", "random_order", "nets"):
        getattr(result, name)
    moved = None
    if before and before.numbering == numbering:
        pairs = zip(before.result.labels, result.labels, strict=True)
        moved = sum(old != new and {*old} != {*new} for old, new in pairs)
    rows = np.unique(result.rows.places, return_index=True)[1]
    return View(ledger, revision, numbering, result, names, rows, ledger.input.rows, vectors, moved)


def measure_accuracy(view: View, progress: Progress) -> Accuracy:
    """Measure a view against its random checks, and whether more of them still help."""
    with view.ledger.context.working():
        codeframe = view.result.codeframe
        progress("Preparing", 0, 1)
        view.ledger.held.prepare(codeframe.coder, codeframe.seed or 0)
        audit = audit_checks(view.result, progress)
        found = study(view.result, question="", audit=audit)
        gain = gain_from_doubling(view.result, audit, found.themes, progress)
    return Accuracy(view.revision, found.reliability, gain)
