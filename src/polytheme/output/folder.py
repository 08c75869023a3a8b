"""The results folder of `--out`. A file that the user changed is copied before it is replaced."""

import csv
import hashlib
import json
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import Any

from polytheme.choices import EXPORTS, MODEL_FILE
from polytheme.errors import InputError, OutputError
from polytheme.writing import Writer, sweep, write_whole

CODED, WORKBOOK, CODEBOOK, REPORT = "coded.csv", "coded.xlsx", "codebook.csv", "report.html"
SCORES, CHARTS, SUMMARY = "scores.json", "scores.svg", "summary.txt"
PARTITIONS, CHECK, EARLIER = "coded", "check.csv", "earlier"
CODED_SHEET = "Coded"
_OURS = (MODEL_FILE, CODED, WORKBOOK, CODEBOOK, REPORT, SCORES, SUMMARY, CHECK)
_CACHE, _RECORD = ".polytheme", "run.json"


def digest(path: Path) -> str:
    """Return a file's hash."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a file.") from error


def model_file(path: Path) -> Path:
    """Return a model's file, given it or its results folder."""
    return path / MODEL_FILE if path.is_dir() else path


class Folder:
    """A folder of results."""

    def __init__(self, path: Path) -> None:
        self.path, self.cache = path, path / _CACHE

    @property
    def record(self) -> dict[str, Any]:
        """The hashes of the files that were written here, other than those of a project."""
        # Without a readable record, every file is copied before it is replaced.
        with suppress(OSError, LookupError, TypeError, ValueError):
            record = json.loads((self.cache / _RECORD).read_bytes())
            return {**record, "files": dict(record["files"])}
        return {"files": {}}

    def check_inputs(self, inputs: Iterable[Path], exports: Iterable[str] = ()) -> None:
        """Refuse to write over an input, with the usual files or those of some further formats."""
        names = (*_OURS, *(EXPORTS[name] for name in exports))
        ours = [self.path / name for name in names if (self.path / name).is_file()]
        for path in inputs:
            inside = ours and path.is_dir() and path.samefile(self.path)
            if inside or (path.is_file() and any(map(path.samefile, ours))):
                raise OutputError(
                    f"Writing to {self.path} would replace {ours[0] if inside else path}, "
                    "which is an input. Choose another --out."
                )

    def make(self) -> None:
        """Make the folder. Doing that before the work starts lets a bad name fail early."""
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(
                f"Cannot make the folder {self.path}: {error.strerror}. Choose another --out."
            ) from error

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait until no other process is writing here. The system frees the lock after a kill."""
        self.make()
        try:
            self._lock.acquire()
        except OSError as error:
            raise OutputError(
                f"Cannot write to {self.path}: {error.strerror}. Copy it to where you may write."
            ) from error
        try:
            yield
        finally:
            self._lock.release()

    @cached_property
    def _lock(self) -> Any:
        from filelock import FileLock  # slow to import, and only needed with --out

        return FileLock(self.cache / "lock")

    def plan(
        self, writers: Mapping[str, Writer], written: Collection[str] = ()
    ) -> tuple[dict[Path, Writer], list[Path]]:
        """Return a writer for each file, and the paths of the backup copies among them.

        A file is backed up unless its hash is in the record or among those `written`. The caller
        must hold the lock.
        """
        for folder in (self.path, *self.path.glob(f"{EARLIER}/*")):
            sweep(folder)
        known = {*written, *self.record["files"].values()}
        paths = [self.path / name for name in writers]
        changed = [path for path in paths if path.is_file() and digest(path) not in known]
        backups = (self.path / EARLIER / str(n) for n in count(1))
        backup = next(folder for folder in backups if not any(folder.glob("*")))
        copies: dict[Path, Writer] = {backup / path.name: partial(_copy, path) for path in changed}
        return copies | dict(zip(paths, writers.values(), strict=True)), [*copies]

    def write(self, writers: Mapping[str, Writer]) -> list[str]:
        """Write some files that are no part of a project, and return what to tell the user."""

        def record(scratches: Mapping[Path, Path]) -> None:
            known = self.record
            known["files"] |= {name: digest(scratches[self.path / name]) for name in writers}
            write_whole({self.cache / _RECORD: as_writer([json.dumps(known)])})

        with self.locked():
            files, copies = self.plan(writers)
            write_whole(files, record)
        return self.wrote(writers, copies)

    def wrote(self, names: Iterable[str], copies: Collection[Path]) -> list[str]:
        """Say what was written, and where the files that it replaced are."""
        kept = ", ".join(path.name for path in copies)
        lines = [f"Kept your earlier {kept} in {path.parent}" for path in copies][:1]
        return [*lines, f"Wrote {', '.join(names)} to {self.path}"]


def as_writer(pieces: Iterable[str]) -> Writer:
    """Return a writer of a text."""

    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(pieces)

    return write


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table for a spreadsheet. The caller makes its cells inert."""
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
