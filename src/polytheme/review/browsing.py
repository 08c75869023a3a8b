"""Choose answers for the page: a theme's, a search's, or the next one to check."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np

from polytheme.arrays import Ints
from polytheme.language.keywords import keywords
from polytheme.model.corrected import text_key
from polytheme.model.tones import LABELS, MIXED
from polytheme.review.view import View

Record = dict[str, Any]
PAGE = 25
_IN_A_LIST, _TO_CHECK = 700, 100_000  # the most characters of an answer that are shown
_NEAR, _MOST_NEAR = 0.5, 25  # the cosine from which an answer is like a search, and how many


def theme_answers(view: View, id: int, tone: str, weakest: bool) -> Ints:
    """Return the distinct answers that have a theme, the surest first."""
    result, place = view.result, view.result.codeframe.place(id)
    labels = result.mentions.table(len(result.codeframe.themes))[:, [place]].toarray()[:, 0] - 1
    sides = [LABELS.index(tone), *[MIXED] * (tone != "neutral")] if tone in LABELS else range(4)
    answers = np.flatnonzero(np.isin(labels, sides))
    memberships = result.coding.texts[:, [place]].toarray()[answers, 0]
    # Answers are in alphabetical order, which would put all that begin alike together.
    return answers[np.lexsort((view.rows[answers], memberships if weakest else -memberships))]


def uncoded_answers(view: View) -> Ints:
    """Return the distinct answers that have no theme, in the input's order."""
    rows = [row for row in np.sort(view.rows).tolist() if view.result.status[row] == "uncoded"]
    return view.result.rows.places[np.array(rows, np.int64)]


def search(view: View, query: str) -> tuple[Ints, Ints]:
    """Return the distinct answers that have all of a query's words, and others that are like it."""
    texts = view.result.rows.distinct
    found = [*range(len(texts))]
    for word in keywords(query) or query.split():
        stem = re.sub("(?<=...)[ey]$", "", word)
        pattern = re.compile(r"(?<![a-z])" * stem.isascii() + re.escape(stem), re.IGNORECASE)
        found = [n for n in found if pattern.search(texts[n])]
    matches = np.array(found, np.int64)
    if not view.vectors:
        return matches, matches[:0]
    vector = view.result.codeframe.coder.segment([query]).text_vectors[0]
    cosines = np.concatenate([batch @ vector for batch in view.vectors])
    matches = matches[np.argsort(-cosines[matches], kind="stable")]
    cosines[matches] = 0
    near = np.argsort(-cosines, kind="stable")[:_MOST_NEAR]
    return matches, near[cosines[near] >= _NEAR]


def page_of(view: View, answers: Ints, start: int, theme: int | None = None) -> Record:
    """Return some of a list of distinct answers."""
    copies, shown = view.result.rows.copies, answers[start : start + PAGE].tolist()
    items = [
        answer(view, int(view.rows[n]), _IN_A_LIST, theme) | {"copies": int(copies[n])}
        for n in shown
    ]
    return {"items": items, "distinct": len(answers), "total": int(copies[answers].sum())}


def answer(view: View, row: int, length: int, theme: int | None = None) -> Record:
    """Return an answer with its themes. A long one is cut to the part around its best evidence."""
    result, text = view.result, view.result.texts[row]
    evidence, judged = result.evidence(row), result.sentiment(row)
    best = next((item.start for item in evidence if theme in (None, item.theme)), 0)
    first = max(min(best - length // 4, len(text) - length), 0)
    before, last = "… " * (first > 0), min(first + length, len(text))
    marks = [
        {
            "theme": id,
            "start": max(start, first) - first + len(before),
            "end": min(end, last) - first + len(before),
        }
        for id, start, end, _ in evidence
        if start < last and end > first
    ]
    return {
        "row": row,
        "where": view.row_names[row],
        "text": before + text[first:last] + " …" * (last < len(text)),
        "marks": marks,
        "themes": [
            {"id": id, "tone": judged[id].label if judged else None} for id in result.labels[row]
        ],
        "checked": bool(result.checked[result.rows.places[row]]),
    }


def next_row(view: View, theme: int | None, skipped: Collection[int]) -> int | None:
    """Return the next row of the random sample, or the one that a theme is least sure of."""
    texts, done = view.result.texts, view.newly_checked()
    done |= {text_key(texts[row]) for row in skipped if 0 <= row < len(texts)}
    rows = view.result.to_check(len(done) + 1, theme)
    return next((row for row in rows if text_key(texts[row]) not in done), None)


def card(view: View, row: int, blind: bool) -> Record:
    """Return an answer to check, with all themes in the order in which to offer them."""
    result = view.result
    record, ids = answer(view, row, _TO_CHECK), np.array(result.codeframe.ids, np.int64)
    if blind:
        # Nothing that the model makes of this answer is sent, not even an order.
        record |= {"marks": [], "themes": []}
    else:
        memberships = result.coding.texts[[result.rows.places[row]]].toarray()[0]
        ids = ids[np.argsort(-memberships, kind="stable")]
    options = [{"id": id, "name": view.names[id]} for id in ids.tolist()]
    return record | {"options": options, "blind": blind, "numbering": view.numbering}
