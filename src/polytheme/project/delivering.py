"""Write what follows from a project: the report, the tables, the codebook and the model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from polytheme.choices import EXPORTS, MODEL_FILE
from polytheme.errors import OutputError
from polytheme.findings import Study, study
from polytheme.findings.earlier import earlier_wave
from polytheme.model.file import write_model
from polytheme.output.check_csv import write_check
from polytheme.output.codebook_csv import write_codebook
from polytheme.output.coded_table import write_coded
from polytheme.output.folder import (
    CHECK,
    CODEBOOK,
    CODED,
    REPORT,
    WORKBOOK,
    Folder,
    as_writer,
    digest,
)
from polytheme.plurals import plural
from polytheme.project.breakdowns import Breakdowns
from polytheme.project.exported import Export, find_export
from polytheme.project.ledger import Ledger
from polytheme.project.taking import take_folder, unread_files
from polytheme.reading.headings import title
from polytheme.result.checking import checked_keys
from polytheme.result.waves import new_themes
from polytheme.writing import Writer, write_whole

_TRIES, _MOST_MOVES = 4, 6


class _Plan(NamedTuple):
    """What is to be written for one question."""

    ledger: Ledger
    folder: Folder
    revision: int
    study: Study
    export: Export
    files: Mapping[Path, Writer]
    notices: Sequence[str]


class _SavedMeanwhile(Exception):
    """A user saved a file after its edits were taken, so replacing it would lose some."""


def studied(ledger: Ledger) -> Study:
    """Work out every figure that the outputs show."""
    about, given, result = ledger.about, ledger.input, ledger.result()
    columns, noun = (
        Breakdowns(**about.breakdowns).read(given),
        result.codeframe.coder.segmenter.noun,
    )
    if noun == "document" and not columns["heading"].has_ids:
        columns["heading"] = columns["heading"]._replace(rows=given.short_sources)
    if ledger.folder is not None:
        ledger.context.progress("Summarising", 0, 1)
        columns["summaries"] = result.summaries()
    if ledger.basis.wave:
        before = ledger.snapshots.basis(ledger.chain()[0])
        columns["earlier"] = earlier_wave(before, result.codeframe, bool(columns["weight"]))
        columns["new"] = new_themes(result)
    wording = title(given.table, about.place)
    return study(
        result,
        question=about.name,
        noun=noun,
        wording=None if wording == about.name else wording,
        nets=result.nets,
        sources=given.sources if noun == "document" else (),
        **columns,
    )


def deliver(ledgers: Sequence[Ledger]) -> list[Study]:
    """Take any edits in some questions' files, and replace those once all new ones are ready."""
    for _ in range(_TRIES):
        for ledger in ledgers:
            take_folder(ledger)
        plans = [*map(_plan, ledgers)]
        files = {path: writer for plan in plans for path, writer in plan.files.items()}
        try:
            ledgers[0].context.progress("Writing", 0, 1)
            write_whole(files, partial(_before_replacing, plans))
        except _SavedMeanwhile:
            continue
        for plan in plans:
            _after_replacing(plan)
        return [plan.study for plan in plans]
    raise OutputError(
        "The results are being saved again and again while they are written. Their edits so far "
        "are in the project. Close the files, and try again."
    )


def _plan(ledger: Ledger) -> _Plan:
    from polytheme.output.pages import themes_page  # these are slow to import
    from polytheme.output.qdpx_file import write_qdpx
    from polytheme.output.spss_file import write_spss
    from polytheme.output.workbook import write_workbook

    folder, history, revision = ledger.folder, ledger.history, ledger.history.revision
    assert folder is not None
    found, table = studied(ledger), ledger.input.table
    result, codeframe = found.result, found.result.codeframe
    export = Export.of(ledger, result, revision)
    counted, stamp = replace(codeframe, themes=result.themes), export.stamp
    writers: dict[str, Writer] = {
        REPORT: lambda path: as_writer(themes_page(found))(path),
        WORKBOOK: partial(write_workbook, table=table, study=found, stamp=stamp),
        CODED: partial(write_coded, table=table, study=found, stamp=stamp),
        CODEBOOK: partial(write_codebook, codeframe=counted, stamp=stamp),
        MODEL_FILE: partial(write_model, codeframe=codeframe),
    }
    for name in ledger.exports:
        write = {"spss": write_spss, "qdpx": write_qdpx}[name]
        writers[EXPORTS[name]] = partial(write, table=table, study=found)
    last = find_export(ledger, (history.get("last export") or {}).get("stamp"))
    notices = _what_moved(ledger, last, export) if last else []
    if goal := ledger.about.to_check:
        rows = result.to_check(max(goal - len(checked_keys(codeframe.checks)), 0))
        writers[CHECK] = partial(write_check, result=result, rows=rows, stamp=stamp)
        notices += [
            f"To check {len(rows):,} answers: in {folder.path / CHECK}, put their themes right, "
            "write x under 'checked', save, and run this again."
        ] * bool(rows)
    folder.path.mkdir(exist_ok=True)
    files, copies = folder.plan(writers, history.values("written"))
    notices += folder.wrote(writers, copies)
    return _Plan(ledger, folder, revision, found, export, files, notices)


def _before_replacing(plans: Sequence[_Plan], scratches: Mapping[Path, Path]) -> None:
    """Record the new files first, so that a kill can leave any mix of old and new ones."""
    for ledger, folder, _, _, export, files, _ in plans:
        hashes = [digest(scratches[path]) for path in files if path.parent == folder.path]
        with ledger.history.file.writing():
            export.store(ledger)
            ledger.keep_state()
            for content in hashes:
                ledger.history.put("written", content, content)
    if any(
        any(unread_files(plan.ledger)) for plan in plans if plan.ledger.history.get("last export")
    ):
        raise _SavedMeanwhile


def _after_replacing(plan: _Plan) -> None:
    history = plan.ledger.history
    with history.file.writing():
        history.put("last export", "", {"stamp": plan.export.stamp, "revision": plan.revision})
        history.forget("read")
    for line in plan.notices:
        plan.ledger.context.notice(line)


def _what_moved(ledger: Ledger, before: Export, after: Export) -> list[str]:
    """Say how the coding differs from that in the files which are about to be replaced."""
    if before.start != after.start or before.stamp == after.stamp:
        return []
    ids, rows = before.ids_now(ledger), ledger.held.rows.copies.tolist()
    earlier = dict(zip(before.keys, before.mentions, strict=True))
    counts, moved = (Counter[int | None](), Counter[int | None]()), 0
    for key, mentions, copies in zip(after.keys, after.mentions, rows, strict=True):
        if key in earlier:
            sides: list[set[int | None]] = [{ids[id] for id in earlier[key][::2]}, {*mentions[::2]}]
            moved += copies * (sides[0] != sides[1])
            for count, themes in zip(counts, sides, strict=True):
                count.update(dict.fromkeys(themes, copies))
    (old, new), names = counts, after.names
    changed = sorted(
        (id for id in names if old[id] != new[id]), key=lambda id: -abs(old[id] - new[id])
    )
    moves = [f"{names[id]} {old[id]:,} to {new[id]:,}" for id in changed[:_MOST_MOVES]]
    moves += [f"and {len(changed) - _MOST_MOVES:,} more"] * (len(changed) > _MOST_MOVES)
    listed = f": {', '.join(moves)}" * bool(moves)
    return [f"Since the last export, the themes of {plural(moved, 'answer')} changed{listed}"]
