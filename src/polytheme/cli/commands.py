"""The commands and their options. Heavy modules load only when a command runs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from polytheme import __version__
from polytheme.errors import PolythemeError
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


def _coding_options(command: Callable[..., None]) -> Callable[..., None]:
    path = click.Path(path_type=Path)
    options = [
        click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=path),
        click.option("--text", metavar="COLUMN", help="The column to read, if it is not clear."),
        click.option("--out", metavar="DIR", type=path, help="Write the model and coded.csv here."),
        click.option("--json", "as_json", is_flag=True, help="Print themes and rows as JSON."),
        click.option("--encoder", metavar="NAME", help="A BERT-layout model's name or folder."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@main.command()
@_coding_options
@click.option("--themes", "count", metavar="K", type=int, help="How many themes to look for.")
@click.option(
    "--detail",
    type=click.Choice(["coarse", "normal", "fine"], case_sensitive=False),
    default="normal",
    help="Fewer or more themes, without --themes.",
)
@click.option("--seed", default=0, help="Another seed gives another valid result.")
def themes(count: int | None, detail: str, seed: int, encoder: str | None, **job: Any) -> None:
    """Find the themes in CSV, TSV, JSON Lines or text files.

    \b
    Example:
      polytheme themes answers.csv --out results
    """
    from polytheme.cli.job import Job
    from polytheme.themes.find import find_themes

    with Job(**job) as run:
        run.finish(
            find_themes(
                run.texts, count, seed, detail=detail, encoder=encoder, progress=run.progress
            )
        )


@main.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(path_type=Path))
@_coding_options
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
