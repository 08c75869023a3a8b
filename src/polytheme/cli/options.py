"""The options that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from polytheme.choices import DETAILS, EXPORTS, LANGUAGES, LLM_SAMPLE

type Command = Callable[..., None]
type Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path, allow_dash=True)


def one_of(choices: Sequence[str]) -> click.Choice[str]:
    """Return the type of an option that has these choices."""
    return click.Choice(choices, case_sensitive=False)


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def take(values: dict[str, Any], *names: str) -> dict[str, Any]:
    """Remove the named options from `values`, and return them."""
    return {name: values.pop(name) for name in names if name in values}


def _column(name: str, help: str, **settings: Any) -> Decorator:
    return click.option(name, metavar="COLUMN", help=help, **settings)


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed = click.option("--seed", default=0, help="Another seed gives another valid result.")
detail = click.option("--detail", type=one_of(DETAILS), default="normal", help="Fewer or more.")
language = click.option(
    "--language", type=one_of(LANGUAGES), default="auto", help="Overrule what is detected."
)
encoder = click.option(
    "--encoder", metavar="NAME", help="student, or a BERT model's name or folder."
)
columns = _together(
    _column("--text", "A column to read, if it is not clear. Repeat it.", multiple=True),
    click.option("--sheet", metavar="NAME", help="The sheet to read, if it is not clear."),
)
inputs = _together(
    click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH),
    columns,
    as_json,
)
files = _together(
    inputs,
    click.option("--out", metavar="DIR", type=PATH, help="Write the result's files here."),
    click.option("--mask", metavar="TERM", multiple=True, help="Also hide this. Repeat it."),
    encoder,
)
FILES = ("inputs", "text", "sheet", "as_json", "out", "mask")
breakdowns = _together(
    _column("--group", "Compare the segments in this column. Repeat it.", multiple=True),
    _column("--date", "Show themes over time."),
    _column("--score", "Show how each theme goes with this rating."),
    _column("--weight", "Apply survey weights."),
    _column("--id", "Show this column in the report, in place of row numbers."),
    click.option("--title", metavar="TEXT", help="The report's title."),
)
BREAKDOWNS = ("group", "date", "score", "weight", "id", "title")
export = click.option(
    "--export", type=one_of([*EXPORTS]), multiple=True, help="Also write this format. Repeat it."
)
edits = _together(
    click.option("--codebook", metavar="FILE", type=PATH, help="An edited codebook, or your own."),
    click.option("--corrections", metavar="FILE", type=PATH, help="Answers with the right themes."),
    click.option("--check", metavar="N", type=click.IntRange(1), help="List N answers to check."),
    click.option("--afresh", is_flag=True, help="Set the edits in --out aside, and start again."),
)
EDITS = ("codebook", "corrections", "check", "afresh")
llm = _together(
    click.option("--llm", metavar="ADDRESS", help="Send a masked sample to this language model."),
    click.option("--llm-model", metavar="NAME", help="The model for that server to use."),
    click.option(
        "--llm-sample", metavar="N", type=int, help=f"Answers for it to code: {LLM_SAMPLE}."
    ),
)
LLM = ("llm", "llm_model", "llm_sample")
