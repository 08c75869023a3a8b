"""Find the files to read in a folder."""

import os
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from polytheme.reading.files import PROSE, TABLES
from polytheme.reading.table import listed

_HIDDEN = (".", "~$", "__MACOSX")


def files_in(folder: Path, notices: list[str]) -> list[Path]:
    """Return the readable files at any depth, sorted, and add a notice that lists the others."""
    known, unknown = [], []
    for path in _walk(folder, notices):
        if path.suffix.lower() in TABLES + PROSE and path.is_file():
            known.append(path)
        else:
            unknown.append(str(path.relative_to(folder)))
    if unknown:
        notices.append(f"Skipped in {folder}, as no kind that can be read: {listed(unknown)}")
    return known


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Map paths to their files' names, with as few folders as tell them all apart."""
    parts = {path: Path(path).parts for path in paths}
    distinct = len({*parts.values()})
    depth = next(n for n in count(1) if len({its[-n:] for its in parts.values()}) == distinct)
    return {path: Path(*its[-depth:]).as_posix() for path, its in parts.items()}


def _walk(folder: Path, notices: list[str]) -> Iterator[Path]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        notices.append(f"Skipped {folder}: {error.strerror}")
        return
    for entry in entries:
        path = folder / entry.name
        if entry.name.startswith(_HIDDEN):
            continue
        if not entry.is_dir():
            yield path
        elif entry.is_symlink():
            notices.append(f"Skipped {path}: it is a link to a folder")
        elif _holds_results(path):
            notices.append(f"Skipped {path}: it holds Polytheme's results")
        else:
            yield from _walk(path, notices)


def _holds_results(folder: Path) -> bool:
    try:
        if (folder / "themes.polytheme").is_file():
            return True
        with (folder / "report.html").open("rb") as file:
            return b'name="generator" content="polytheme' in file.read(4096).lower()
    except OSError:
        return False
