"""What the page shows of a question as a whole, as JSON values."""

from typing import Any

import numpy as np

from polytheme.editing.matching import as_entries
from polytheme.findings.reliability import Agreement
from polytheme.model.taught import FEWEST_CHECKED
from polytheme.model.tones import LABELS
from polytheme.project.decisions import Step
from polytheme.review.desk import Desk
from polytheme.review.view import Accuracy, View

Record = dict[str, Any]
_ENOUGH = 100  # with fewer checks, the gain in kappa is mostly noise
WORTHWHILE = 0.02  # the least gain in kappa for which more checking is advised


def overview(desk: Desk, id: int | None) -> Record:
    """Return the state of the server and of one question, which is the first unless `id` is one."""
    version, questions = desk.version, desk.questions()
    id = id if id in questions else next(iter(questions), None)
    listed = [
        {"id": n, "name": its.name, "nth": its.ledger.about.nth} for n, its in questions.items()
    ]
    head = {"version": version, "busy": desk.busy, "notices": desk.notices, "questions": listed}
    if id is None:
        return head | {"failure": "The folder has no results any more."}
    if not desk.is_watched(id):
        desk.watch(id)
    ledger, view, accuracy = questions[id].ledger, desk.views.get(id), desk.accuracies.get(id)
    return head | {
        "question": id,
        "failure": desk.failures.get(id, (0, None))[1],
        "revision": ledger.history.revision,
        "llm": desk.llm,
        "hasLlmWork": any(step.decisions.llm for step in ledger.history.in_force()),
        "undo": step_record(ledger.history.to_undo()),
        "redo": step_record(ledger.history.to_redo()),
        "coding": view and _coding(view),
        "accuracy": accuracy and _accuracy(accuracy),
    }


def step_record(step: Step | None) -> Record | None:
    """Return a step of the history."""
    names = ("revision", "time", "source", "summary", "undone")
    return None if step is None else {name: getattr(step, name) for name in names}


def _coding(view: View) -> Record:
    result, codeframe = view.result, view.result.codeframe
    edges, places, labels, _ = result.mentions
    tones = np.zeros((len(codeframe.themes), len(LABELS)), np.int64)
    np.add.at(tones, (places, labels), np.repeat(result.rows.copies, np.diff(edges)))
    rows = zip(codeframe.themes, as_entries(codeframe), tones.tolist(), strict=True)
    themes = [
        {
            role: getattr(entry, role)
            for role in ("parent", "description", "always", "never", "tone")
        }
        | {"id": theme.id, "name": theme.name, "general": theme.general, "count": sum(counts)}
        | {"tones": dict(zip(LABELS, counts, strict=True))}
        for theme, entry, counts in rows
    ]
    return {
        "revision": view.revision,
        "numbering": view.numbering,
        "noun": codeframe.coder.segmenter.noun,
        "answers": result.answers,
        "uncoded": result.status.count("uncoded"),
        "checked": int(result.checked.sum()),
        "moved": view.moved,
        "readsTone": codeframe.coder.reads_tone,
        "showsTone": result.has_sentiment,
        "themes": themes,
        "nets": {net.name: net.count for net in result.nets},
    }


def _accuracy(accuracy: Accuracy) -> Record:
    def figures(agreement: Agreement) -> Record:
        names = ("checked", "kappa", "interval", "precision", "recall")
        return {name: getattr(agreement, name) for name in names}

    found = accuracy.reliability
    return figures(found) | {
        "revision": accuracy.revision,
        "blind": found.blind,
        "llm": found.llm and figures(found.llm),
        "advice": _advice(found.checked, accuracy.gain),
        "themes": {id: figures(theme) for id, theme in found.themes.items()},
    }


def _advice(checked: int, gain: float | None) -> str:
    """Say whether more checking still helps."""
    if checked < FEWEST_CHECKED:
        return f"Check {FEWEST_CHECKED - checked} more from the random queue to measure accuracy."
    if gain is None:
        return "Accuracy can be measured once some of the checked answers have a theme."
    if checked < _ENOUGH:
        return f"Keep going. It takes about {_ENOUGH} checks to tell whether more still help."
    if gain >= WORTHWHILE:
        return f"More checking still helps: with half of your checks, kappa is {gain:.2f} lower."
    return (
        "More checking now helps less: half of your checks give about the same kappa. Editing the "
        "weakest themes may do more."
    )
