"""The commands and their options. Heavy modules load only when a command runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from polytheme import __version__
from polytheme.choices import (
    ASPECTS,
    DOCUMENT_METHODS,
    INDEX_SIMILARITIES,
    METHODS,
    SIMILARITIES,
    SUMMARY_METHODS,
    THETA,
)
from polytheme.cli import options as shared
from polytheme.cli.options import PATH, one_of
from polytheme.errors import PolythemeError
from polytheme.safe import printable


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PolythemeError as error:
            raise click.UsageError(printable(str(error))) from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="polytheme")
def main() -> None:
    """Find the overlapping themes in text. By default, nothing leaves your machine.

    An INPUT is a table, a document, a folder, or - for standard input.
    """


_count = click.option("--themes", "n_themes", metavar="K", type=int, help="How many to look for.")
_cluster = click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
_similarity = click.option(
    "--similarity", type=one_of(SIMILARITIES), default="concepts", help="For the paper's methods."
)


@main.command()
@shared.files
@_count
@shared.detail
@shared.breakdowns
@shared.export
@shared.edits
@click.option("--only-codes", is_flag=True, help="Propose no themes beside your codebook's.")
@click.option("--by", type=one_of(ASPECTS), help="Find themes of one aspect alone.")
@click.option("--method", type=one_of(METHODS), default="auto", help="The clustering method.")
@shared.language
@shared.seed
@shared.llm
@_cluster
def themes(cluster: str | None, **options: Any) -> None:
    """Find the themes in survey answers, reviews or tickets.

    \b
    Example:
      polytheme themes export.xlsx --group region --out results
    """
    if cluster is not None:
        from polytheme.cli.on_workers import run_on_cluster

        return run_on_cluster(cluster, None, options)
    from polytheme.cli.themes import run_coding
    from polytheme.project.opened import Project

    return run_coding(Project.find_themes, options)


@main.command()
@click.argument("model", metavar="MODEL", type=PATH)
@shared.files
@shared.breakdowns
@shared.export
@shared.edits
@_cluster
def apply(model: Path, cluster: str | None, **options: Any) -> None:
    """Code a new wave with saved themes, and show what moved.

    \b
    Example:
      polytheme apply results new.xlsx --out new-results
    """
    if cluster is not None:
        from polytheme.cli.on_workers import run_on_cluster

        return run_on_cluster(cluster, model, options)
    from polytheme.cli.themes import run_coding
    from polytheme.project.opened import Project

    return run_coding(Project.apply, {"model": model, **options})


@main.command()
@click.argument("inputs", metavar="RESULTS_OR_INPUT", nargs=-1, required=True, type=PATH)
@click.option("--port", metavar="N", type=click.IntRange(0, 65535), default=0, help="Default: any.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--out", metavar="DIR", type=PATH, help="The results folder for an input.")
@shared.columns
@shared.encoder
@shared.llm
def review(**options: Any) -> None:
    """Edit the themes and check answers in a page on this machine.

    \b
    Example:
      polytheme review export.xlsx
      polytheme review results
    """
    from polytheme.cli.reviewing import run_review

    run_review(**options)


@main.command()
@click.argument("results", type=PATH)
@click.option("--undo", is_flag=True, help="Take back the latest step.")
@click.option("--redo", is_flag=True, help="Bring back the step that was undone last.")
@click.option("--undo-llm", is_flag=True, help="Take back a language model's work.")
@shared.encoder
def history(**options: Any) -> None:
    """List the decisions in a results folder, or undo the latest.

    \b
    Example:
      polytheme history results --undo
    """
    from polytheme.cli.themes import run_history

    run_history(**options)


@main.command()
@shared.files
@click.option("--clusters", "--themes", "n_clusters", metavar="K", type=int, help="How many.")
@shared.detail
@shared.breakdowns
@shared.export
@shared.edits
@click.option("--method", type=one_of(DOCUMENT_METHODS), default="auto", help="The clusterer.")
@_similarity
@shared.language
@shared.seed
def documents(**options: Any) -> None:
    """Group whole documents into overlapping clusters.

    \b
    Example:
      polytheme documents articles/ --out results
    """
    from polytheme.cli.themes import run_coding
    from polytheme.project.opened import Project

    run_coding(Project.cluster_documents, options)


@main.command()
@click.argument("index", type=PATH)
@shared.inputs
@click.option("--add", is_flag=True, help="Also store the documents. This makes a new index.")
@click.option("--id", metavar="COLUMN", help="The column of ids. Default: path and row.")
@click.option("--top", metavar="N", type=click.IntRange(0), default=5, help="Matches to show.")
@click.option(
    "--similarity",
    type=one_of(INDEX_SIMILARITIES),
    default="auto",
    help="What to rank by. concepts is the paper's.",
)
def similar(index: Path, **options: Any) -> None:
    """Show which stored documents each document resembles, and why.

    \b
    Example:
      polytheme similar tickets.index archive/ --add
      polytheme similar tickets.index new-ticket.txt
    """
    from polytheme.cli.lookups import run_similar

    run_similar(index, **options)


@main.command()
@shared.files
@click.option("--words", metavar="N", type=int, help="The most words. Default: 100.")
@click.option("--sentences", metavar="N", type=int, help="The most sentences.")
@click.option("--query", metavar="Q", help="Use only what bears on this.")
@click.option("--method", type=one_of(SUMMARY_METHODS), default="auto", help="How to choose.")
@shared.language
def summarize(**options: Any) -> None:
    """Summarise one document or many, in their own sentences.

    \b
    Example:
      polytheme summarize reviews.csv --words 50
    """
    from polytheme.cli.lookups import run_summarize

    run_summarize(options)


@main.command()
@click.argument("query")
@shared.files
@click.option("--known", metavar="FILE", type=PATH, multiple=True, help="What you have read.")
@shared.language
def mine(query: str, known: Sequence[Path], **options: Any) -> None:
    """Show what the documents on a query say, beyond the query.

    \b
    Example:
      polytheme mine "battery life" reviews/ --known notes.txt
    """
    from polytheme.cli.lookups import run_mine

    run_mine(query, known, options)


@main.command()
@click.argument("a")
@click.argument("b")
@click.option("--theta", default=THETA, help="Words match when their similarity exceeds this.")
@click.option("--narrow", is_flag=True, help="Count only the properties inside noun phrases.")
@shared.language
@shared.as_json
def compare(a: str, b: str, as_json: bool, **settings: Any) -> None:
    """Compare two sentences by their objects, properties and behaviours.

    \b
    Example:
      polytheme compare "Young people like running." "Old people like walking."
    """
    from polytheme.cli.console import show
    from polytheme.output.comparison import comparison_json, comparison_listing
    from polytheme.similarity.compare import compare

    comparison = compare(a, b, **settings)
    show(comparison_json(comparison) if as_json else comparison_listing(comparison))


@main.command()
@shared.files
@click.option("--labels", metavar="COLUMN", required=True, help="The column of known labels.")
@click.option("--model", metavar="MODEL", type=PATH, help="Score this model's themes.")
@click.option("--codebook", metavar="FILE", type=PATH, help="Score the coding to this codebook.")
@click.option("--documents", is_flag=True, help="Cluster the texts as whole documents.")
@click.option(
    "--method",
    "methods",
    type=one_of([*METHODS, *DOCUMENT_METHODS[1:]]),
    multiple=True,
    help="Repeat it. Default: all.",
)
@_similarity
@_count
@shared.seed
def evaluate(labels: str, model: Path | None, codebook: Path | None, **options: Any) -> None:
    """Score a model, a codebook or clustering methods against known labels.

    \b
    Example:
      polytheme evaluate coded.csv --labels topic --model results
      polytheme evaluate coded.csv --labels topic --method auto --method frecca --out scores
    """
    from polytheme.cli.scoring_commands import run_agreement, run_evaluate

    if model or codebook:
        return run_agreement(labels, model, codebook, options)
    return run_evaluate(labels, options)
