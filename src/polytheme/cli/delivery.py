"""What `themes`, `apply` and `documents` share: code each question, and deliver the results."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from textwrap import wrap
from typing import Any

from polytheme.choices import MODEL_FILE
from polytheme.cli.console import notice, show, show_pieces
from polytheme.cli.job import Job, report_writing
from polytheme.cli.rerun import Outcome, Task, carry_on
from polytheme.findings import Column, Study, study
from polytheme.findings.earlier import describe_wave, earlier_wave
from polytheme.findings.studies import Heading
from polytheme.findings.variables import check_weights
from polytheme.model.codeframe import Codeframe
from polytheme.model.file import write_model
from polytheme.output.check_csv import write_check
from polytheme.output.codebook_csv import write_codebook
from polytheme.output.coded_table import write_coded
from polytheme.output.folder import CHECK, CODEBOOK, CODED, REPORT, WORKBOOK, Folder, as_writer
from polytheme.output.records import to_json
from polytheme.output.terminal import listing
from polytheme.reading.columns import read_dates, read_groups, read_numbers
from polytheme.reading.inputs import Input
from polytheme.reading.table import Table, cell_text
from polytheme.result.checking import checked_keys
from polytheme.result.coded_rows import CodedRows
from polytheme.result.set_aside import set_aside_note
from polytheme.result.waves import new_themes
from polytheme.safe import printable
from polytheme.writing import Writer, write_whole

_LONGEST_NAME = 50


@dataclass(frozen=True)
class Breakdowns:
    """The names of the columns to break themes down by, and what else the report is to show."""

    group: Sequence[str]
    date: str | None
    score: str | None
    weight: str | None
    id: str | None
    title: str | None

    @property
    def names(self) -> list[str]:
        """The names of all the columns that were given."""
        return [name for name in (*self.group, self.date, self.score, self.weight, self.id) if name]

    def read(self, given: Input) -> dict[str, Any]:
        """Return the columns as arguments of `study`."""
        table = given.table

        def column(name: str | None, reader: Any) -> Column[Any] | None:
            return Column(table.columns[table.place(name)], reader(table, name)) if name else None

        weight = column(self.weight, read_numbers)
        rows = [*map(cell_text, table.column(table.place(self.id)))] if self.id else given.rows
        return {
            "groups": [column(name, read_groups) for name in dict.fromkeys(self.group)],
            "date": column(self.date, read_dates),
            "score": column(self.score, read_numbers),
            "weight": weight and check_weights(weight),
            "heading": Heading(self.title, given.name, rows, bool(self.id)),
        }


def code_questions(
    job: Job, tasks: Mapping[int, Task], breakdowns: Breakdowns, check: int | None
) -> None:
    """Run each text column's task. Nothing is written or printed until all have succeeded."""
    table, several = job.input.table, len(tasks) > 1
    columns = breakdowns.read(job.input)
    folders = _folders(job, [*tasks]) if several else dict.fromkeys(tasks, job.folder)
    studies, files, written = [], dict[Path, Writer](), []
    for place, task in tasks.items():
        if several:
            notice(f"Question {table.columns[place]!r}")
        folder, name = folders[place], table.columns[place]
        outcome = carry_on(task, folder, name, job.texts(place), job.progress)
        if not (codeframe := outcome.result.codeframe).coder.encoder.english:
            notice("The text is not English, so themes have no objects, properties or behaviours.")
        if set_aside := set_aside_note(outcome.result.rows, codeframe.coder.cleaner):
            notice(set_aside)
        if not isinstance(task.start, Codeframe):
            wave = describe_wave(outcome.result, job.input.name, columns["weight"])
            codeframe = replace(codeframe, wave=wave)
        studies.append(_study(job, place, outcome, task.start, columns))
        if folder is not None:
            question = name if len(table.find(name)) == 1 else table.wording(place)
            writers = _writers(
                table, studies[-1], replace(codeframe, question=codeframe.question or question)
            )
            check_writer, goal = _to_check(outcome.result, folder, check)
            writers |= {CHECK: check_writer} if goal else {}
            planned, copies = folder.plan(writers, {**outcome.run, "to check": goal}, outcome.keep)
            files |= planned
            written.append((folder, [*writers], copies))
    if files:
        job.progress("Writing", 0, 1)
        write_whole(files)
    job.progress.close()
    for folder, names, copies in written:
        report_writing(folder, names, copies)
    for question_study in studies:
        if job.as_json:
            show_pieces(to_json(question_study))
        else:
            title = (
                f"== {printable(question_study.wording or question_study.question)}\n\n" * several
            )
            show(title + listing(question_study, job.width) + "\n" * several)


def _to_check(result: CodedRows, folder: Folder, count: int | None) -> tuple[Writer, int]:
    """Return a writer of the answers left to check, and how many are then checked in all.

    Once there is such a file, each run writes it anew. Its old themes would pass for corrections.
    """
    done = len(checked_keys(result.codeframe.checks))
    goal = done + count if count else folder.record.get("to check", 0)
    rows = result.to_check(goal - done) if goal > done else []
    if rows:
        notice(
            f"To check {len(rows):,} answers: in {folder.path / CHECK}, put their themes right, "
            "write x under 'checked', save, and run this again."
        )
    return partial(write_check, result=result, rows=rows), goal


def _folders(job: Job, places: Sequence[int]) -> dict[int, Folder | None]:
    """Name a folder after each question, in characters that every system takes."""
    if job.folder is None:
        return dict.fromkeys(places)
    folders: dict[int, Folder | None] = {}
    taken = {"earlier", "con", "prn", "aux", "nul"}
    for place in places:
        words = " ".join(re.findall(r"\w+", job.input.table.columns[place]))
        name = "".join(wrap(words, _LONGEST_NAME)[:1]).replace(" ", "-")
        while not name or name.casefold() in taken:
            name += f"-{place + 1}" if name else f"column-{place + 1}"
        taken.add(name.casefold())
        folders[place] = folder = Folder(job.folder.path / name)
        folder.open(job.paths)
    return folders


def _study(job: Job, place: int, outcome: Outcome, start: object, columns: dict[str, Any]) -> Study:
    result, table = outcome.result, job.input.table
    name, noun = table.columns[place], result.codeframe.coder.segmenter.noun
    if job.folder is not None:
        job.progress("Summarising", 0, 1)
        columns = {**columns, "summaries": result.summaries()}
    if isinstance(start, Codeframe):
        columns = {
            **columns,
            "earlier": earlier_wave(start, result.codeframe, bool(columns["weight"])),
            "new": new_themes(result),
        }
    return study(
        result,
        question=name,
        noun=noun,
        wording=None if table.wording(place) == name else table.wording(place),
        nets=result.nets,
        sources=job.input.sources if noun == "document" else (),
        **columns,
    )


def _writers(table: Table, found: Study, codeframe: Codeframe) -> dict[str, Writer]:
    from polytheme.output.pages import themes_page
    from polytheme.output.workbook import write_workbook

    # The model keeps its fitted counts, for the next wave. Its quotes become those of this run.
    pairs = zip(codeframe.themes, found.result.themes, strict=True)
    codeframe = replace(codeframe, themes=tuple(replace(t, examples=r.examples) for t, r in pairs))
    return {
        REPORT: lambda path: as_writer(themes_page(found))(path),
        WORKBOOK: partial(write_workbook, table=table, study=found),
        CODED: partial(write_coded, table=table, study=found),
        CODEBOOK: partial(write_codebook, codeframe=replace(codeframe, themes=found.result.themes)),
        MODEL_FILE: partial(write_model, codeframe=codeframe),
    }
