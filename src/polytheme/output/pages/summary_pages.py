"""The pages of a summary and of a query: sentences, each with its source."""

from collections.abc import Sequence

from polytheme.output.citations import sentence_count
from polytheme.output.pages.render import render
from polytheme.summaries.results import Mined, Summary


def summary_page(summary: Summary, sources: Sequence[str], query: str | None = None) -> str:
    """Return the page of a summary. `sources` names each document."""
    return render("summary.html", summary=summary, sources=sources, query=query)


def mining_page(mined: Mined, sources: Sequence[str]) -> str:
    """Return the page of what a query found. `sources` names each document."""
    return render("mining.html", mined=mined, sources=sources, sentence_count=sentence_count)
