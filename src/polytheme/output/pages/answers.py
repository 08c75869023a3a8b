"""The rows of a report, as data for its script."""

from collections.abc import Iterator, Sequence

from polytheme.findings import Study
from polytheme.findings.outcomes import Breakdown
from polytheme.model.tones import LABELS
from polytheme.output.pages.links import named_segments
from polytheme.output.pages.render import clip, showable
from polytheme.privacy.mask import mask
from polytheme.result.coded_rows import Evidence
from polytheme.result.run_quotes import find_quote

# the most passages per theme of a document, and the most characters in each
_PASSAGES_EACH, _PASSAGE = 3, 400
_BETWEEN = " … "


def answer_data(study: Study) -> dict[str, object]:
    """Return each distinct text once, as [text, status, theme, start, end, tone, theme, ...]."""
    result = study.result
    hidden = ("blank", "non-answer") if study.noun == "document" else ("blank",)
    places: dict[str, int] = {}

    def texts() -> Iterator[list[object]]:
        for row, (text, status) in enumerate(zip(result.texts, result.status, strict=True)):
            if status not in hidden and text not in places:
                places[text] = len(places)
                shown, marks = showable(mask(text)), result.evidence(row)
                if study.noun == "document":
                    shown, marks = _passages(shown, marks)
                judged = result.sentiment(row) if study.opinions else {}
                tones = {id: LABELS.index(found.label) for id, found in judged.items()}
                yield [shown, status, *(n for m in marks for n in (*m[:3], tones.get(m.theme, -1)))]

    return {
        "noun": study.noun,
        "names": {theme.id: showable(theme.name) for theme in result.themes},
        "tones": LABELS,
        "sources": (s if isinstance(s, int) else showable(s) for s in study.heading.rows),
        "segments": map(_segments_of_each_row, study.breakdowns),
        "texts": texts(),
        # This generator must be read after "texts", which fills `places`.
        "rows": (places.get(text, -1) for text in result.texts),
    }


def _segments_of_each_row(breakdown: Breakdown) -> list[int | list[int]]:
    """Return a list for each row. A list of one is only its number, to keep the page small."""
    named = dict(named_segments(breakdown))
    shown = {places: [n for n in places if n in named] for places in set(breakdown.places)}
    return [its[0] if len(its := shown[places]) == 1 else its for places in breakdown.places]


def sourced(study: Study, id: int, quotes: Sequence[str]) -> list[tuple[str, int | str | None]]:
    """Return some of a theme's quotes, each with its document. An answer's needs no source."""
    result, names = study.result, study.heading.rows
    if study.noun != "document" or not names:
        return [(quote, None) for quote in quotes]
    members = [row for row, labels in enumerate(result.labels) if id in labels]
    rows = (find_quote(quote, result.texts, members) for quote in quotes)
    return [(q, None if row is None else names[row]) for q, row in zip(quotes, rows, strict=True)]


def uncoded_samples(study: Study, count: int) -> list[str]:
    """Return an evenly spaced sample of the answers or documents that have no theme."""
    result = study.result
    named = study.heading.rows if study.noun == "document" and study.sources else result.texts
    pairs = zip(named, result.status, strict=True)
    uncoded = list(dict.fromkeys(str(text) for text, status in pairs if status == "uncoded"))
    return [*map(mask, uncoded[:: max(len(uncoded) // count, 1)][:count])]


def _passages(text: str, evidence: Sequence[Evidence]) -> tuple[str, tuple[Evidence, ...]]:
    """Return a document's strongest passages, joined in reading order, and their evidence."""
    by_theme: dict[int, list[Evidence]] = {}
    for item in evidence:
        by_theme.setdefault(item.theme, []).append(item)
    kept = [item for items in by_theme.values() for item in items[:_PASSAGES_EACH]]
    pieces, moved, at = [], {}, 0
    for start, end in sorted({(item.start, item.end) for item in kept}):
        pieces.append(clip(text[start:end], _PASSAGE))
        moved[start, end] = at, at + len(pieces[-1])
        at += len(pieces[-1]) + len(_BETWEEN)
    marks = (Evidence(item.theme, *moved[item.start, item.end], item.score) for item in kept)
    return _BETWEEN.join(pieces) or clip(text, _PASSAGE), tuple(marks)
