"""Choose answers for the page: a theme's, a search's, or the next one to check."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np

from polytheme.arrays import Ints
from polytheme.language.keywords import keywords
from polytheme.language.sentences import clean, split_sentences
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
    for pattern in _patterns(query):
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


def _patterns(query: str) -> list[re.Pattern[str]]:
    """Match the start of each of a query's words, in any form."""
    stems = (re.sub("(?<=...)[ey]$", "", word) for word in keywords(query) or query.split())
    return [re.compile("(?<![a-z])" * s.isascii() + re.escape(s), re.IGNORECASE) for s in stems]


def page_of(view: View, answers: Ints, start: int, theme: int | None, query: str) -> Record:
    """Return some of a list of distinct answers, each around the words for which it is listed."""
    result, items, patterns = view.result, [], _patterns(query)
    copies = result.rows.copies
    for n in answers[start : start + PAGE].tolist():
        row, text = int(view.rows[n]), result.rows.distinct[n]
        places = [found.start() for pattern in patterns if (found := pattern.search(text))]
        places += [item.start for item in result.evidence(row) if item.theme == theme]
        place = next(iter(places), 0)
        record = answer(view, row, _IN_A_LIST, place) | {"copies": int(copies[n])}
        items.append(record if theme else record | {"marks": [], "gist": _sentence(text, place)})
    return {"items": items, "distinct": len(answers), "total": int(copies[answers].sum())}


def _sentence(text: str, place: int) -> str:
    """Return the sentence at a place. A whole review would say little of one new theme."""
    near = max(place - _IN_A_LIST, 0)
    spans = split_sentences(clean(text[near : place + _IN_A_LIST]))
    start, end = next(((a, b) for a, b in spans if near + b > place), (0, _IN_A_LIST))
    return text[near + start : near + end]


def answer(view: View, row: int, length: int, place: int = 0) -> Record:
    """Return an answer with its themes. One over a `length` is cut to the part around a place."""
    result, text, judged = view.result, view.result.texts[row], view.result.sentiment(row)
    first = max(min(place - length // 4, len(text) - length), 0)
    before, last = "… " * (first > 0), min(first + length, len(text))
    shift = len(before) - first
    marks = [
        {"theme": id, "start": max(start, first) + shift, "end": min(end, last) + shift}
        for id, start, end, _ in result.evidence(row)
        if start < last and end > first
    ]
    tones = {id: judged[id].label if judged else None for id in result.labels[row]}
    return {
        "row": row,
        "where": view.row_names[row],
        "text": before + text[first:last] + " …" * (last < len(text)),
        "marks": marks,
        "themes": [{"id": id, "tone": tone} for id, tone in tones.items()],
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
