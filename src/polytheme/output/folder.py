"""The results folder of `--out`."""

import json
from collections.abc import Iterable
from pathlib import Path

from polytheme.errors import OutputError
from polytheme.files import replacing
from polytheme.output.records import write_coded
from polytheme.output.scores import Scores, score_charts
from polytheme.reading.table import Table
from polytheme.themes.model import Model
from polytheme.themes.result import Result

MODEL, CODED = "themes.polytheme", "coded.csv"
SCORES, CHARTS = "scores.json", "scores.svg"


def open_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Make the folder before the work starts, and refuse to write over an input."""
    for path in inputs:
        if (folder / CODED).exists() and path.samefile(folder / CODED):
            raise OutputError(f"Writing to {folder} would replace {path}. Choose another --out.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another --out."
        ) from error


def write_folder(folder: Path, table: Table, result: Result, model: Model) -> None:
    """Write the coded rows and the model. Both are complete before either replaces a file."""
    with replacing(folder / MODEL) as model_file, replacing(folder / CODED) as coded_file:
        write_coded(coded_file, table, result)
        model.save(model_file)


def write_scores(folder: Path, scores: Scores) -> None:
    """Write the scores of `evaluate` as JSON and as charts."""
    with replacing(folder / SCORES) as data, replacing(folder / CHARTS) as picture:
        data.write_text(json.dumps(scores, indent=2), encoding="utf-8")
        picture.write_text(score_charts(scores), encoding="utf-8")
