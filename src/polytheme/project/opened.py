"""`Project`: a results folder, as a program and the command line use it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from polytheme.api.find import cluster_documents, find_themes
from polytheme.api.model import Result
from polytheme.choices import EXPORTS
from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError, check_count
from polytheme.findings import Study
from polytheme.llm.language_model import open_llm
from polytheme.output.folder import CODEBOOK, Folder
from polytheme.output.terms_file import keep_terms
from polytheme.privacy.terms import masking, tidy_terms
from polytheme.progress import Notice, Progress, log, silent
from polytheme.project.breakdowns import Breakdowns
from polytheme.project.context import Context
from polytheme.project.delivering import deliver, studied
from polytheme.project.earlier_wave import earlier_terms, open_sources
from polytheme.project.ledger import Ledger
from polytheme.project.question import Question
from polytheme.project.running import Run, run_questions
from polytheme.project.shelf import Shelf
from polytheme.project.starting import Task
from polytheme.project.taking import is_export
from polytheme.reading.codebook import Entry
from polytheme.reading.inputs import Input, read_input
from polytheme.reading.table import listed
from polytheme.reading.values import Rows

_Path = str | os.PathLike[str]
_Paths = _Path | Iterable[_Path]
_NO_FOLDER = "--export writes its files beside the other results. Add --out, with a folder."


class Project:
    """A folder that keeps every decision on one or more questions, and the files that follow.

    Args:
        folder: The results folder. A first run makes it. With None, nothing is kept or written.
        encoder: As for `find_themes`. A project remembers a name or a folder, but not an object.
        progress: Called with a stage's name, the steps done and the steps in all.
        notice: Called with each line that says what was taken, changed or left unused. By default
            these go to the logger "polytheme" as warnings.
        in_memory: Hold the answers' vectors in memory, which makes each further edit quick.
    """

    def __init__(
        self,
        folder: _Path | None,
        *,
        encoder: EncoderChoice = None,
        progress: Progress = silent,
        notice: Notice = log,
        in_memory: bool = False,
    ) -> None:
        root = None if folder is None else Folder(Path(folder))
        self.shelf = Shelf(Context(root, encoder, progress, notice, in_memory))
        self.studies: list[Study] = []  # the figures of the last run or export, for each question

    @property
    def questions(self) -> list[Question]:
        """The questions that have files in the folder."""
        return [*map(Question, self.shelf.placed())]

    def find_themes(self, inputs: _Paths, **options: Any) -> list[Question]:
        """Do what `polytheme themes` does, with its options and `n_themes` for --themes."""
        run, reading = _read_options(inputs, options)
        llm, model, sample = (
            options.pop(name, None) for name in ("llm", "llm_model", "llm_sample")
        )
        run = run._replace(llm=open_llm(llm, model, sample, self.shelf.context.notice))
        return self._fit(find_themes, run, self._read(run, **reading), options)

    def cluster_documents(self, inputs: _Paths, **options: Any) -> list[Question]:
        """Do what `polytheme documents` does, with `n_clusters` for --clusters."""
        run, reading = _read_options(inputs, options)
        given = self._read(run, whole=len(run.inputs) > 1, **reading)
        return self._fit(_cluster_documents, run, given, options)

    def apply(self, model: _Path, inputs: _Paths, **options: Any) -> list[Question]:
        """Do what `polytheme apply` does, with a model's file or its results folder."""
        run, reading = _read_options(inputs, options)
        if options:
            raise TypeError(f"apply() got an unexpected option {next(iter(options))!r}")
        first, *others = sources = open_sources(Path(model), self.shelf.context)
        # The edits in the earlier wave's own files are in its model by now.
        ledgers = [source.ledger for source in sources if source.ledger]
        codebook, corrections = (
            None if path and any(is_export(ledger, path) for ledger in ledgers) else path
            for path in (run.codebook, run.corrections)
        )
        terms = [*run.mask, *earlier_terms(Path(model))]
        run = run._replace(codebook=codebook, corrections=corrections, mask=terms)
        if others and not reading["text"]:
            reading["text"] = [source.model.question for source in sources]
        whole = first.model.coder.segmenter.noun == "document"
        given = self._read(run, usual=first.model.question, whole=whole, **reading)
        tasks: dict[int, Task] = {}
        for its, ledger in sources:
            places = [n for n in given.table.find(its.question or "") if n in given.questions]
            # Questions with one heading take their columns in turn.
            if len(places) > 1 and (ledger or others):
                places = (
                    places[ledger.about.nth :] if ledger else [n for n in places if n not in tasks]
                )
            elif not others:
                places = [given.only_question()]
            task = Task({"encoder": self._encoder_name}, its, own=ledger)
            tasks |= dict.fromkeys(places[:1], task)
        if not tasks:
            questions = listed([source.model.question or "" for source in sources])
            raise InputError(f"The models in {model} are for {questions}. Name one model's folder.")
        return self._run(run, given, tasks)

    def export(self, *formats: str) -> None:
        """Take the edits in the folder's files, and then write all of them anew.

        `formats` adds "spss" or "qdpx" to those files, for this export and all later ones.
        """
        exports = _formats(formats)
        if not (ledgers := self.shelf.placed()):
            raise InputError("There is nothing to export. Find some themes first, into a folder.")
        with self.shelf.context.working():
            for ledger in ledgers if exports else ():
                if ledger.folder is None:
                    raise InputError(_NO_FOLDER)
                ledger.folder.check_inputs((Path(o.path) for o in ledger.input.origins), exports)
                ledger.add_exports(exports)
            self._deliver(ledgers)

    @property
    def _encoder_name(self) -> str | None:
        encoder = self.shelf.context.encoder
        return os.fspath(encoder) if isinstance(encoder, str | os.PathLike) else None

    def _read(self, run: Run, **reading: Any) -> Input:
        context = self.shelf.context
        if run.check and context.folder is None:
            raise InputError("--check writes check.csv beside the results. Add --out.")
        if run.exports and context.folder is None:
            raise InputError(_NO_FOLDER)
        breakdowns = run.breakdowns or Breakdowns()
        # Boxes that are questions of their own in the folder stay so, or their edits would be left.
        apart = [] if run.afresh else [ledger.about.name for ledger in self.shelf.placed()]
        given = read_input(run.inputs, others=breakdowns.names, apart=apart, **reading)
        for line in given.notices:
            context.notice(line)
        columns = breakdowns.read(given)  # a column that is wrong is refused before the work
        for column in (columns["score"], columns["weight"]):
            if column and column.note:
                context.notice(column.note)
        return given

    def _fit(
        self, find: Callable[..., Result], run: Run, given: Input, options: dict[str, Any]
    ) -> list[Question]:
        context = self.shelf.context

        def start(rows: Rows, codebook: Sequence[Entry] | None) -> Result:
            return find(
                rows,
                codebook=codebook,
                encoder=context.encoder,
                progress=context.progress,
                **options,
            )

        settings = {**options, "encoder": self._encoder_name, "documents": find is not find_themes}
        return self._run(run, given, dict.fromkeys(given.questions, Task(settings, start)))

    def _run(self, run: Run, given: Input, tasks: Mapping[int, Task]) -> list[Question]:
        context = self.shelf.context
        if context.folder is not None:
            context.folder.check_inputs(run.inputs)
        with context.working(prune=True), masking(run.mask):
            if context.folder is not None:
                keep_terms(context.folder.path)
            ledgers = run_questions(self.shelf, given, tasks, run)
            self._deliver(ledgers)
        return [*map(Question, ledgers)]

    def _deliver(self, ledgers: Sequence[Ledger]) -> None:
        keeps_files = self.shelf.context.folder is not None
        self.studies = deliver(ledgers) if keeps_files else [*map(studied, ledgers)]

    def __repr__(self) -> str:
        return f"<Project in {self.shelf.file.path or 'memory'}>"


def _read_options(inputs: _Paths, options: dict[str, Any]) -> tuple[Run, dict[str, Any]]:
    """Take the options that all three commands have out of `options`."""
    paths = [*map(Path, [inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    columns = {f.name: options.pop(f.name) for f in fields(Breakdowns) if f.name in options}
    if "group" in columns:
        columns["group"] = _names(columns["group"])
    files = (options.pop(name, None) for name in ("codebook", "corrections"))
    codebook, corrections = (path and Path(path) for path in files)
    if (check := options.pop("check", None)) is not None:
        check_count("check", check, 1)
    breakdowns = Breakdowns(**columns) if columns else None
    run = Run(paths, breakdowns, codebook, corrections, check, options.pop("afresh", False))
    run = run._replace(mask=tidy_terms(options.pop("mask", None) or ()))
    run = run._replace(exports=_formats(options.pop("export", ())))
    return run, {"text": _names(options.pop("text", ())), "sheet": options.pop("sheet", None)}


def _names(given: str | Iterable[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else [*(given or ())]


def _formats(given: str | Iterable[str] | None) -> list[str]:
    formats = _names(given)
    if unknown := [name for name in formats if name not in [*EXPORTS]]:
        raise InputError(f"There is no export called {unknown[0]!r}. Use {listed([*EXPORTS])}.")
    return formats


def _cluster_documents(rows: Rows, codebook: Sequence[Entry] | None, **options: Any) -> Result:
    if codebook:
        raise InputError(
            f"For documents, a codebook must be an edited {CODEBOOK} beside its model. "
            "Run once with --out, and edit that."
        )
    return cluster_documents(rows, **options)
