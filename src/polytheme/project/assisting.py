"""A language model's work on a question. It is one step, and its replies stay in the project."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from polytheme.errors import InputError
from polytheme.llm.asking import Kept
from polytheme.llm.consulting import Advice, Plan, consult, plan_work
from polytheme.llm.language_model import LanguageModel
from polytheme.progress import Progress
from polytheme.project.decisions import Decisions, Step
from polytheme.project.ledger import Ledger


class Assignment(NamedTuple):
    """A plan, and the state of the question that it was made on."""

    plan: Plan
    numbering: str
    last_id: int


def assist(ledger: Ledger, llm: LanguageModel) -> Step | None:
    """Have a language model do what is left for it, and return its step if there was anything."""
    assignment = assign(ledger, llm)
    return accept(ledger, assignment, ask(ledger, assignment, ledger.context.progress))


def assign(ledger: Ledger, llm: LanguageModel) -> Assignment:
    """Plan its work. It writes the codeframe only if that is a draft which no one has touched."""
    result, settings = ledger.result(), ledger.basis.settings or {}
    if result.codeframe.coder.segmenter.noun != "answer":
        raise InputError("A language model codes answers, and these are whole documents.")
    size = settings.get("n_themes") or settings.get("detail", "normal")
    is_draft = not (ledger.is_edited or ledger.basis.source)
    plan = plan_work(llm, result, size if is_draft else None)
    return Assignment(plan, ledger.numbering, ledger.last_id)


def ask(ledger: Ledger, assignment: Assignment, progress: Progress) -> Advice:
    """Make the requests. This takes long, and needs no lock."""
    history = ledger.history

    def recall(keys: Sequence[str]) -> dict[str, bytes]:
        found = ((key, history.get("reply", key)) for key in keys)
        return {key: reply.encode() for key, reply in found if reply is not None}

    def keep(replies: Mapping[str, bytes]) -> None:
        with history.file.writing():
            for key, reply in replies.items():
                history.put("reply", key, reply.decode())

    plan, _, last_id = assignment
    return consult(plan, last_id, Kept(recall, keep), progress, ledger.context.notice)


def accept(ledger: Ledger, assignment: Assignment, advice: Advice) -> Step | None:
    """Add its decisions to the history."""
    ledger.check_numbering(assignment.numbering)
    if advice.edits and (ledger.is_edited or ledger.last_id != assignment.last_id):
        raise InputError(
            "You have worked on the draft meanwhile, so the language model's codeframe was not "
            "used. Ask it again to have it code to yours."
        )
    step = ledger.decide(Decisions(advice.edits, advice.checks, llm=advice.work), "language model")
    ledger.context.notice(
        f"{step.summary[0]}." if step else "The language model has nothing to do."
    )
    return step


def withdraw(ledger: Ledger, source: str) -> Step:
    """Undo all its steps or, if a person has since worked on its codeframe, only its labels.

    Their checks and edits are on its themes, and would mean something else on the drafts.
    """
    steps, has_labels = ledger.history.in_force(), bool(ledger.state().codeframe.coder.by_llm)
    if not (its := [step for step in steps if step.decisions.llm]):
        raise InputError("No work of a language model is in force, so there is none to undo.")
    later = (step for step in steps if step.revision > its[0].revision and not step.decisions.llm)
    if not (its[0].decisions.edits and any(later)):
        return ledger.history.undo_together(its)
    if not has_labels or not (step := ledger.decide(Decisions(withdraws_llm=True), source)):
        raise InputError(
            "Your later steps rest on the language model's codeframe. Undo them first."
        )
    return step
