"""Run `similar`, `summarize` and `mine`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from polytheme.cli.console import notice, show, width
from polytheme.cli.job import open_job
from polytheme.cli.options import FILES, take
from polytheme.errors import IndexFileError, InputError
from polytheme.output import citations
from polytheme.output.folder import REPORT, SUMMARY
from polytheme.plurals import plural
from polytheme.reading.inputs import read_input


def run_similar(
    path: Path, add: bool, id: str | None, top: int, similarity: str, **files: Any
) -> None:
    """Look documents up in an index, and store them."""
    from polytheme.concepts.index import ConceptIndex

    if not add and not path.exists():
        raise IndexFileError(f"There is no index {path}. Make it with --add.")
    with open_job(**files, others=[id] if id else [], whole=True) as job:
        texts, ids = job.texts(), job.input.record_ids
        if id is not None:
            ids = job.input.table.texts(job.input.table.place(id))
            if not all(map(str.strip, ids)):
                raise InputError(f"A row has nothing in {id!r}. Give every document an id.")
        with ConceptIndex(path, similarity=similarity) as index:
            if add and id is None:
                _check_replacing(ids, job.input.table.columns == ["file", "text"], index)
            if add and not top:
                index.extend(texts, ids, progress=job.progress)
            else:
                page = citations.match_json if job.as_json else citations.match_listing
                found = index.match_each(texts, ids, add=add, top=top)
                for document_id, matches in zip(ids, found, strict=True):
                    show(page(document_id, matches))
            job.progress.close()
            notice(f"{path} holds {plural(len(index), 'document')}")


def _check_replacing(ids: Sequence[str], whole_files: bool, index: Any) -> None:
    """Refuse to replace a stored document whose default id may now mean another document.

    A path still names the same file after an edit, but row 7 of a new export is a different
    document from row 7 of the old one.
    """
    reused = [id for id in ids if (not whole_files or id == "stdin") and id in index]
    if reused:
        raise InputError(
            f"The index has a document {reused[0]!r} already, which may be another one. "
            "Name a column of ids with --id, or save the input under a new name."
        )


def run_summarize(options: dict[str, Any]) -> None:
    """Summarise the inputs."""
    from polytheme.summaries.summarize import summarize

    with open_job(**take(options, *FILES), whole=True) as job:
        (texts, sources), query = job.documents(), options["query"]
        summary = summarize(texts, progress=job.progress, **options)
        if job.folder is not None:
            from polytheme.output.masked_summaries import masked_summary
            from polytheme.output.pages import summary_page

            shown, names = masked_summary(summary, texts), job.by_column(job.input.short_sources)
            job.write({REPORT: summary_page(shown, names, query), SUMMARY: shown.text + "\n"})
    if job.as_json:
        show(citations.summary_json(summary, sources))
    else:
        show(citations.summary_listing(summary, sources, query, width()))


def run_mine(query: str, known: Sequence[Path], options: dict[str, Any]) -> None:
    """Mine the inputs. With a single file, each paragraph or line counts as a document."""
    from polytheme.summaries.mine import mine

    read = [read_input([path], whole=True) for path in known]
    seen = [
        cell
        for known_input in read
        for place in known_input.questions
        for cell in known_input.table.column(place)
    ]
    whole = len(options["inputs"]) > 1
    with open_job(**take(options, *FILES), edits=known, whole=whole) as job:
        texts, sources = job.documents()
        mined = mine(query, texts, seen, progress=job.progress, **options)
        if job.folder is not None:
            from polytheme.output.masked_summaries import masked_mining
            from polytheme.output.pages import mining_page

            names = job.by_column(job.input.short_sources)
            job.write({REPORT: mining_page(masked_mining(mined, texts), names)})
    if job.as_json:
        show(citations.mining_json(mined, sources))
    else:
        show(citations.mining_listing(mined, sources, width()))
