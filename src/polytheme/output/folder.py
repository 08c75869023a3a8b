"""The results folder of `--out`.

It records a hash of each file that it writes, so that a file which the user has changed is copied
before it is replaced.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from polytheme.choices import MODEL_FILE
from polytheme.errors import InputError, OutputError
from polytheme.writing import Writer, write_whole

CODED, WORKBOOK, CODEBOOK, REPORT = "coded.csv", "coded.xlsx", "codebook.csv", "report.html"
SCORES, CHARTS, SUMMARY = "scores.json", "scores.svg", "summary.txt"
PARTITIONS, CHECK = "coded", "check.csv"
_OURS = (MODEL_FILE, CODED, WORKBOOK, CODEBOOK, REPORT, SCORES, SUMMARY, CHECK)
_STATE, _RECORD, _EARLIER = ".polytheme", "run.json", "earlier"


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
    """A results folder, and the record of the run that last wrote it."""

    def __init__(self, path: Path) -> None:
        self.path, self.state = path, path / _STATE
        self.record: dict[str, Any] = {"files": {}}
        # Without a readable record, every file is treated as the user's, and is copied before it is
        # replaced.
        with suppress(OSError, LookupError, TypeError, ValueError):
            record = json.loads((self.state / _RECORD).read_bytes())
            self.record = {**record, "files": dict(record["files"])}

    def open(self, inputs: Iterable[Path], edits: Iterable[Path] = ()) -> None:
        """Make the folder before the work starts, and refuse to write over an input.

        A file in `edits` may be one that an earlier run wrote here. Replacing it is safe, because
        the user's edits are carried into the new result.
        """
        ours = [self.path / name for name in _OURS if (self.path / name).is_file()]
        foreign = [path for path in ours if path.name not in self.record["files"]]
        for paths, targets in ((inputs, ours), (edits, foreign)):
            for path in paths:
                inside = targets and path.is_dir() and path.samefile(self.path)
                if inside or (path.is_file() and any(map(path.samefile, targets))):
                    raise OutputError(
                        f"Writing to {self.path} would replace {targets[0] if inside else path}, "
                        "which is an input. Choose another --out."
                    )
        try:
            self.state.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(
                f"Cannot make the folder {self.path}: {error.strerror}. Choose another --out."
            ) from error

    def changed(self, name: str) -> bool:
        """Whether a file is there, and is not as it was written."""
        path = self.path / name
        return path.is_file() and digest(path) != self.record["files"].get(name)

    def edited(self, name: str) -> Path | None:
        """Return a file that was written here, if it has been changed since."""
        return self.path / name if name in self.record["files"] and self.changed(name) else None

    def plan(
        self, writers: Mapping[str, Writer], run: Mapping[str, Any], keep: Iterable[str] = ()
    ) -> tuple[dict[Path, Writer], list[Path]]:
        """Return a writer for each file to write, and the paths of the backup copies among them.

        A file is backed up if the user has changed it or `keep` names it.
        """
        hashes = dict(self.record["files"])

        def write(name: str, scratch: Path) -> None:
            writers[name](scratch)
            hashes[name] = digest(scratch)

        def record(scratch: Path) -> None:
            scratch.write_text(json.dumps({**self.record, **run, "files": hashes}))

        saved = [
            name
            for name in writers
            if self.changed(name) or (name in keep and (self.path / name).exists())
        ]
        folder = next(
            candidate for n in count(1) if not (candidate := self.path / _EARLIER / str(n)).exists()
        )
        copies: dict[Path, Writer] = {folder / n: partial(_copy, self.path / n) for n in saved}
        files: dict[Path, Writer] = {self.path / name: partial(write, name) for name in writers}
        return {**copies, **files, self.state / _RECORD: record}, list(copies)

    def write(self, texts: Mapping[str, str]) -> list[Path]:
        """Write some text files, and return the copies made of changed ones."""
        files, copies = self.plan({name: as_writer([text]) for name, text in texts.items()}, {})
        write_whole(files)
        return copies


def as_writer(pieces: Iterable[str]) -> Writer:
    """Return a writer of a text."""

    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(pieces)

    return write


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
