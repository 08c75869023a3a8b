"""Summaries, mined themes and matches, for a terminal and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import fill
from typing import TYPE_CHECKING, Any

from polytheme.plurals import plural
from polytheme.safe import printable

if TYPE_CHECKING:
    from polytheme.concepts.matches import Match
    from polytheme.summaries.results import Citation, Lead, Mined, Summary

_MOST_NAMES, _MOST_LEADS, _QUOTES, _CONCEPTS = 12, 12, 2, 5


def summary_listing(summary: Summary, sources: Sequence[str], query: str | None, width: int) -> str:
    """Return the sentences, their sources, and the themes that they cover and leave out."""
    if not summary.sentences:
        return (
            f"Nothing bears on {printable(query)!r}." if query else "There is no sentence to use."
        )
    numbered = list(enumerate(summary.sentences, 1))
    lines = [fill(f"{printable(citation.text)} [{n}]", width) for n, citation in numbered]
    lines += ["", *(f"[{n}] {_where(citation, sources)}" for n, citation in numbered), ""]
    for title, themes in (("Covered", summary.covered), ("Left out", summary.omitted)):
        names = "; ".join(printable(theme.name) for theme in themes[:_MOST_NAMES])
        more = f"; and {len(themes) - _MOST_NAMES} more" * (len(themes) > _MOST_NAMES)
        lines.append(fill(f"{title}: {names or 'no theme'}{more}", width, subsequent_indent="  "))
    return "\n".join(lines)


def summary_json(summary: Summary, sources: Sequence[str]) -> str:
    """Return a summary as one line."""
    cited = [_cited(citation, sources) for citation in summary.sentences]
    return json.dumps({"text": summary.text, **asdict(summary), "sentences": cited})


def mining_listing(mined: Mined, sources: Sequence[str], width: int) -> str:
    """Return the themes that restate the query, then those that add to it."""
    query = printable(mined.query)
    if not mined.documents:
        return f"Nothing matches {query!r} in {plural(len(sources), 'document')}."
    lines = [f"{query!r} matches {len(mined.documents):,} of {plural(len(sources), 'document')}."]
    for title, leads in (("Restates the query", mined.related), ("Adds to it", mined.novel)):
        lines += ["", title + ("" if leads else ": nothing"), *_leads(leads, sources, width)]
    if mined.known:
        names = "; ".join(printable(lead.name) for lead in mined.known)
        lines += ["", fill(f"Already known: {names}", width, subsequent_indent="  ")]
    return "\n".join(lines)


def mining_json(mined: Mined, sources: Sequence[str]) -> str:
    """Return what a query found as one line."""
    found = [{"document": n, "source": sources[n], "score": score} for n, score in mined.documents]
    groups = {
        group: [
            {
                **asdict(lead),
                "sentences": [_cited(citation, sources) for citation in lead.sentences],
            }
            for lead in getattr(mined, group)
        ]
        for group in ("related", "novel", "known")
    }
    return json.dumps({"query": mined.query, "documents": found, **groups})


def match_listing(id: str, matches: Sequence[Match]) -> str:
    """Return the documents that resemble one, each with the concepts that weigh most."""
    lines = [printable(id) + ("" if matches else ": no document shares a concept with it")]
    for match in matches:
        reasons = (
            f"{min(pair.concept, pair.matched, key=len)} {pair.share:.0%}"
            + f" (ctf {pair.ctf:.1f})" * (round(pair.ctf, 1) > 1)
            for pair in match.concepts[:_CONCEPTS]
        )
        lines.append(f"  {match.score:8.2f}  {printable(str(match.id))}")
        lines.append(f"{'':12}{printable(', '.join(reasons))}")
    return "\n".join(lines)


def match_json(id: str, matches: Sequence[Match]) -> str:
    """Return one document's matches as one line."""
    found = [
        {"id": match.id, "score": match.score, "concepts": [c._asdict() for c in match.concepts]}
        for match in matches
    ]
    return json.dumps({"id": id, "matches": found})


def sentence_count(lead: Lead) -> str:
    """Say how many different sentences a theme has, and how often they stand if some repeat."""
    different = len(lead.sentences)
    return plural(different, "sentence") + f", said {lead.count:,} times" * (lead.count > different)


def _leads(leads: Sequence[Lead], sources: Sequence[str], width: int) -> Iterator[str]:
    for rank, lead in enumerate(leads[:_MOST_LEADS], 1):
        yield f"{rank:3}. {printable(lead.name)} ({sentence_count(lead)})"
        for citation in lead.sentences[:_QUOTES]:
            quote = f'"{printable(citation.text)}" [{_where(citation, sources)}]'
            yield fill(quote, width, initial_indent=" " * 5, subsequent_indent=" " * 6)
    if len(leads) > _MOST_LEADS:
        yield f"     And {len(leads) - _MOST_LEADS} more, which --json and the report list."


def _where(citation: Citation, sources: Sequence[str]) -> str:
    return f"{printable(sources[citation.document])}, {citation.start}-{citation.end}"


def _cited(citation: Citation, sources: Sequence[str]) -> dict[str, Any]:
    return {**asdict(citation), "source": sources[citation.document]}
