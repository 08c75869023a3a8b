"""What the commands on files share: read them, show progress, and deliver the result."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from polytheme.cli.console import Bar, notice, show
from polytheme.output.folder import (
    CHARTS,
    CODED,
    MODEL,
    SCORES,
    open_folder,
    write_folder,
    write_scores,
)
from polytheme.output.records import to_json
from polytheme.output.scores import Scores, score_table
from polytheme.output.terminal import listing
from polytheme.reading.files import read_table
from polytheme.reading.table import read_codes, stack, text_column
from polytheme.themes.result import Result


class Job:
    """One run of a command."""

    def __init__(
        self,
        inputs: Sequence[Path],
        text: str | None,
        out: Path | None,
        as_json: bool,
        question: str | None = None,
        labels: str | None = None,
    ) -> None:
        tables = [read_table(path, text) for path in inputs]
        self.codes = [own for table in tables if labels for own in read_codes(table, labels)]
        chosen = [(table, text_column(table, text, question, labels)) for table in tables]
        if out is not None:
            open_folder(out, inputs)
        for table, place in chosen:
            notice(f"{table.source}: {len(table.rows):,} rows, column {table.columns[place]!r}")
        self._table, place = stack(chosen)
        self.texts = self._table.column(place)
        self._column, self._out, self._as_json = self._table.columns[place], out, as_json
        self.progress = Bar()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.close()

    def finish(self, result: Result) -> None:
        """Write the folder, and print the themes."""
        self.progress.close()
        if self._out is not None:
            model = replace(result.model, question=result.model.question or self._column)
            write_folder(self._out, self._table, result, model)
            notice(f"Wrote {self._out / CODED} and {self._out / MODEL}")
        width = shutil.get_terminal_size((120, 0)).columns
        show(to_json(result, self._column) if self._as_json else listing(result, width))

    def finish_scores(self, scores: Scores) -> None:
        """Write the folder, and print the scores."""
        self.progress.close()
        if self._out is not None:
            write_scores(self._out, scores)
            notice(f"Wrote {self._out / SCORES} and {self._out / CHARTS}")
        show(json.dumps(scores) if self._as_json else score_table(scores))
