"""The commands and their options. Heavy modules load only when a command runs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from polytheme import __version__
from polytheme.errors import PolythemeError
from polytheme.options import ASPECTS, DETAILS, METHODS, THETA
from polytheme.output.safe import printable


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PolythemeError as error:
            raise click.UsageError(printable(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="polytheme")
def main() -> None:
    """Find the overlapping themes in text. Nothing leaves your machine."""


_PATH = click.Path(path_type=Path)
_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_count = click.option("--themes", "n_themes", metavar="K", type=int, help="How many to look for.")
_seed = click.option("--seed", default=0, help="Another seed gives another valid result.")


def _file_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=_PATH),
        click.option("--text", metavar="COLUMN", help="The column to read, if it is not clear."),
        click.option("--out", metavar="DIR", type=_PATH, help="Write the result's files here."),
        _json,
        click.option("--encoder", metavar="NAME", help="A BERT-layout model's name or folder."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _one_of(choices: Sequence[str]) -> "click.Choice[str]":
    return click.Choice(choices, case_sensitive=False)


@main.command()
@_file_options
@_count
@click.option("--detail", type=_one_of(DETAILS), default="normal", help="Fewer or more themes.")
@click.option("--by", type=_one_of(ASPECTS), help="Find themes of one aspect alone.")
@click.option("--method", type=_one_of(METHODS), default="auto", help="The clustering method.")
@_seed
def themes(
    inputs: Sequence[Path], text: str | None, out: Path | None, as_json: bool, **settings: Any
) -> None:
    """Find the themes in CSV, TSV, JSON Lines or text files.

    \b
    Example:
      polytheme themes answers.csv --out results
    """
    from polytheme.cli.job import Job
    from polytheme.themes.find import find_themes

    with Job(inputs, text, out, as_json) as run:
        run.finish(find_themes(run.texts, progress=run.progress, **settings))


@main.command()
@click.argument("model_file", metavar="MODEL", type=_PATH)
@_file_options
def apply(model_file: Path, encoder: str | None, **job: Any) -> None:
    """Code new files with the themes of a saved model.

    \b
    Example:
      polytheme apply results/themes.polytheme new.csv --out new-results
    """
    from polytheme.cli.job import Job
    from polytheme.output.folder import MODEL
    from polytheme.themes.model import load

    model = load(model_file / MODEL if model_file.is_dir() else model_file, encoder)
    with Job(**job, question=model.question) as run:
        run.finish(model.assign(run.texts, progress=run.progress))


@main.command()
@click.argument("a")
@click.argument("b")
@click.option("--theta", default=THETA, help="Words match when their similarity exceeds this.")
@click.option("--narrow", is_flag=True, help="Count only the properties inside noun phrases.")
@_json
def compare(a: str, b: str, theta: float, narrow: bool, as_json: bool) -> None:
    """Compare two sentences by their objects, properties and behaviours.

    \b
    Example:
      polytheme compare "Young people like running." "Old people like walking."
    """
    from polytheme.cli.console import show
    from polytheme.output.comparison import comparison_json, comparison_listing
    from polytheme.similarity.compare import compare

    comparison = compare(a, b, theta=theta, narrow=narrow)
    show(comparison_json(comparison) if as_json else comparison_listing(comparison))


@main.command()
@_file_options
@click.option("--labels", metavar="COLUMN", required=True, help="The column of known labels.")
@click.option(
    "--method", "methods", type=_one_of(METHODS), multiple=True, help="Repeat it. Default: all."
)
@_count
@_seed
def evaluate(
    inputs: Sequence[Path],
    text: str | None,
    out: Path | None,
    as_json: bool,
    labels: str,
    methods: Sequence[str],
    **settings: Any,
) -> None:
    """Score clustering methods against known labels.

    \b
    Example:
      polytheme evaluate coded.csv --labels topic --method auto --method frecca --out scores
    """
    from polytheme.cli.job import Job
    from polytheme.evaluation import evaluate

    with Job(inputs, text, out, as_json, labels=labels) as run:
        chosen = list(dict.fromkeys(methods or METHODS))
        run.finish_scores(evaluate(run.texts, run.codes, chosen, run.progress, **settings))
