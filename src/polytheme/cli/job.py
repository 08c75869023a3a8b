"""What `themes` and `apply` share: read the files, show progress, and deliver the result."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import click

from polytheme.output.folder import CODED, MODEL, open_folder, write_folder
from polytheme.output.records import to_json
from polytheme.output.safe import printable
from polytheme.output.terminal import listing
from polytheme.reading.files import read_table
from polytheme.reading.table import stack, text_column
from polytheme.themes.result import Result


class Job:
    """One run of a command. Only the result goes to standard output."""

    def __init__(
        self,
        inputs: Sequence[Path],
        text: str | None,
        out: Path | None,
        as_json: bool,
        question: str | None = None,
    ) -> None:
        tables = [read_table(path, text) for path in inputs]
        chosen = [(table, text_column(table, text, question)) for table in tables]
        if out is not None:
            open_folder(out, inputs)
        for table, place in chosen:
            _notice(f"{table.source}: {len(table.rows):,} rows, column {table.columns[place]!r}")
        self._table, place = stack(chosen)
        self.texts = self._table.column(place)
        self._column, self._out, self._as_json = self._table.columns[place], out, as_json
        self._stage = ""
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_bar()

    def progress(self, stage: str, done: int, total: int) -> None:
        """Draw a bar at a terminal; elsewhere, name each stage once."""
        if stage != self._stage:
            self._close_bar()
            self._stage = stage
            if sys.stderr.isatty():
                from tqdm import tqdm

                shape = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
                self._bar = tqdm(desc=stage, total=total, leave=False, bar_format=shape)
            else:
                _notice(f"{stage}...")
        if self._bar is not None:
            self._bar.update(done - self._bar.n)

    def finish(self, result: Result) -> None:
        """Write the folder, and print the themes."""
        self._close_bar()
        if self._out is not None:
            model = replace(result.model, question=result.model.question or self._column)
            write_folder(self._out, self._table, result, model)
            _notice(f"Wrote {self._out / CODED} and {self._out / MODEL}")
        if self._as_json:
            click.echo(to_json(result, self._column))
        else:
            page = listing(result, shutil.get_terminal_size((120, 0)).columns)
            encoding = sys.stdout.encoding or "utf-8"
            click.echo(page.encode(encoding, "replace").decode(encoding))

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def _notice(message: str) -> None:
    click.echo(printable(message), err=True)
