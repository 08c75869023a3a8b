"""Run `themes`, `apply` and `documents`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from polytheme.api.find import cluster_documents, find_themes
from polytheme.api.model import Result
from polytheme.choices import MODEL_FILE
from polytheme.cli.console import notice
from polytheme.cli.delivery import Breakdowns, code_questions
from polytheme.cli.job import Job, open_job
from polytheme.cli.options import BREAKDOWNS, EDITS, FILES, take
from polytheme.cli.rerun import Task
from polytheme.editing.matching import model_beside
from polytheme.errors import InputError
from polytheme.model.file import read_model
from polytheme.output.folder import CODEBOOK, Folder, digest, model_file
from polytheme.reading.codebook import Entry, read_codebook
from polytheme.reading.table import listed
from polytheme.reading.values import Rows


@contextmanager
def _coding(options: dict[str, Any], **reading: Any) -> Iterator[tuple[Job, dict[int, Task]]]:
    """Open the job, let the caller give each question a task, and run them."""
    breakdowns, edits = Breakdowns(**take(options, *BREAKDOWNS)), take(options, *EDITS)
    if (check := edits.pop("check")) and options["out"] is None:
        raise InputError("--check writes check.csv beside the results. Add --out.")
    paths = [path for path in edits.values() if path]
    with open_job(**take(options, *FILES), edits=paths, others=breakdowns.names, **reading) as job:
        tasks: dict[int, Task] = {}
        yield job, tasks
        edited = _edited_questions(job, tasks, edits, options["encoder"])
        tasks = {n: task._replace(**edits) if n in edited else task for n, task in tasks.items()}
        code_questions(job, tasks, breakdowns, check)


def _edited_questions(
    job: Job, tasks: dict[int, Task], edits: dict[str, Any], encoder: Any
) -> list[int]:
    """Return the places of the questions that --codebook and --corrections apply to.

    An edited codebook applies to the question that it was written for. A codebook that the user
    wrote from scratch applies to every question.
    """
    if len(tasks) > 1 and edits["corrections"]:
        raise InputError("--corrections is for one question. Choose it with --text.")
    if len(tasks) > 1 and (path := edits["codebook"]):
        model = model_beside(path, read_codebook(path), encoder)
        return (model and job.input.table.find(model.question or "")) or [*tasks]
    return [*tasks]


def run_themes(options: dict[str, Any]) -> None:
    """Find each question's themes."""
    only_codes = options.pop("only_codes")
    with _coding(options) as (job, tasks):

        def start(texts: Rows, entries: Sequence[Entry] | None) -> Result:
            return find_themes(
                texts, codebook=entries, only_codes=only_codes, progress=job.progress, **options
            )

        tasks |= dict.fromkeys(job.input.questions, Task(options, start))


def run_documents(options: dict[str, Any]) -> None:
    """Cluster each column's documents. With a single file, each paragraph or line is one."""
    with _coding(options, whole=len(options["inputs"]) > 1) as (job, tasks):

        def start(texts: Rows, entries: Sequence[Entry] | None) -> Result:
            if entries:
                raise InputError(
                    f"For documents, a codebook must be an edited {CODEBOOK} beside its model. "
                    "Run once with --out, and edit that."
                )
            return cluster_documents(texts, progress=job.progress, **options)

        tasks |= dict.fromkeys(job.input.questions, Task(options, start))


def run_apply(path: Path, options: dict[str, Any]) -> None:
    """Code with a model, or with each of the models in a folder of several questions."""
    files = [model_file(path)]
    if not files[0].exists():
        files = sorted(path.glob(f"*/{MODEL_FILE}")) or files
    models = {file: read_model(file, options["encoder"]) for file in files}
    if not options["codebook"]:
        for edited in filter(None, (Folder(file.parent).edited(CODEBOOK) for file in files)):
            notice(
                f"The model lacks your changes to {edited}. Pass it with --codebook to use them."
            )
    first, *others = models.values()
    if others and not options["text"]:
        options["text"] = [model.question for model in models.values()]
    whole = first.coder.segmenter.noun == "document"
    with _coding(options, usual=first.question, whole=whole) as (job, tasks):
        table = job.input.table
        for file, model in models.items():
            asked = table.find(model.question or "") if others else [job.only_question()]
            task = Task({**options, "model": digest(file)}, model)
            tasks |= {place: task for place in asked if place in job.input.questions}
        if not tasks:
            questions = listed([model.question or "" for model in models.values()])
            raise InputError(f"The models in {path} are for {questions}. Name one model's folder.")
