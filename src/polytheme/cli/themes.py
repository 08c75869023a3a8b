"""Run `themes`, `apply`, `documents` and `history`, which all work on a project."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from polytheme.cli.console import at_terminal, notice, show, show_pieces, width
from polytheme.errors import InputError
from polytheme.output.records import to_json
from polytheme.output.terminal import listing
from polytheme.project.opened import Project
from polytheme.project.question import Question
from polytheme.project.shelf import is_results
from polytheme.reading.table import listed
from polytheme.safe import printable


def run_coding(method: Callable[..., object], options: dict[str, Any]) -> None:
    """Call one of `Project`'s three ways to code an input, and list each question's themes."""
    as_json, out, encoder = (options.pop(name) for name in ("as_json", "out", "encoder"))
    with at_terminal() as progress:
        project = Project(out, encoder=encoder, progress=progress, notice=progress.notice)
        method(project, **options)
    several = len(project.studies) > 1
    for study in project.studies:
        if as_json:
            show_pieces(to_json(study))
        else:
            title = f"== {printable(study.wording or study.question)}\n\n" * several
            show(title + listing(study, width()) + "\n" * several)


def run_history(results: Path, encoder: str | None, **flags: bool) -> None:
    """List each question's steps, after undoing or redoing one if asked to."""
    with at_terminal() as progress:
        project = Project(results, encoder=encoder, progress=progress, notice=progress.notice)
        if not is_results(results) or not (questions := project.questions):
            raise InputError(f"{results} is not a results folder. Name the --out of a run.")
        if asked := [name for name, given in flags.items() if given]:
            if len(asked) > 1:
                raise InputError("Give only one of --undo, --redo and --undo-llm.")
            if len(questions) > 1:
                folders = listed([str(question.folder) for question in questions])
                raise InputError(
                    f"{results} has several questions. Name one of the folders {folders}."
                )
            _step_back(questions[0], asked[0])
            project.export()
    show("\n\n".join(map(_steps, questions)))


def _step_back(question: Question, how: str) -> None:
    """Undo or redo. Edits that are waiting in the files are newer than any step."""
    if how != "redo":
        steps = len(question.history)
        question.take_edits()
        if how == "undo" and len(question.history) > steps:
            raise InputError("Those edits are now the latest step. To undo them, run this again.")
    step = getattr(question, how)()
    verb = "Undid" if step.undone else "Redid" if how == "redo" else "Added"
    notice(f"{verb} step {step.revision}: {'; '.join(step.summary)}")


def _steps(question: Question) -> str:
    lines = [f"== {printable(question.name)}"]
    for step in question.history:
        head = f"{step.revision:4}  {step.time[:16].replace('T', ' ')}  {printable(step.source):14}"
        for n, line in enumerate(step.summary):
            lines.append(
                f"{' ' * len(head) if n else head}  {printable(line)}{' (undone)' * step.undone}"
            )
    return "\n".join(lines)
