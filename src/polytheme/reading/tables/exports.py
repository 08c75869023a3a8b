"""Read the multi-row headers that Qualtrics and SurveyMonkey write."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from polytheme.reading.table import About

_IMPORT_ID = re.compile(r"""\s*\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_OPEN, _CLOSED = "Open-Ended Response", "Response"
_RESPONDENT = ("RespondentID", "Respondent ID")


class Export(NamedTuple):
    """A header, and how many rows it takes."""

    names: list[str]
    described: dict[int, About]
    depth: int


def read_export(rows: Sequence[list[str]]) -> Export | None:
    """Return the header that starts at the first of three rows, if a survey tool wrote it."""
    first, second, third = [*rows, [], []][:3]
    if any(map(_IMPORT_ID.match, third)):
        return Export(first, _described(second, third), 3)
    if any(map(_IMPORT_ID.match, second)):
        return Export(first, _described([], second), 2)
    # Qualtrics' older exports and its workbooks have no import ids.
    legacy = first[0] == "V1" and second[:1] == ["ResponseID"]
    if legacy or _has_wordings(first, second):
        return worded(first, second)
    marked = _CLOSED in second or first[0] in _RESPONDENT
    if first[0] and (_OPEN in second or (second[:1] == [""] and marked)):
        return spanning(first, second)
    return None


def worded(names: list[str], wordings: list[str]) -> Export:
    """Return a header of short names, with the questions under them."""
    return Export(names, _described(wordings, names), 2)


def _has_wordings(first: list[str], second: list[str]) -> bool:
    under = dict(zip(first, second, strict=False))
    # In a data row these columns always contain digits, so a row without any holds the wordings.
    cells = [under[name] for name in ("StartDate", "EndDate", "ResponseId") if name in under]
    return len(cells) > 1 and all(re.fullmatch(r"\D+", cell) for cell in cells)


def _described(wordings: list[str], ids: list[str]) -> dict[int, About]:
    return {n: _imported(*pair) for n, pair in enumerate(zip_longest(wordings, ids, fillvalue=""))}


def _imported(wording: str, id: str) -> About:
    # The older ids have hyphens, as in QID3-TEXT.
    id = match[1].replace("-", "_") if (match := _IMPORT_ID.match(id)) else id
    # An id that ends in _TEXT is an open answer. One with a further suffix is a column that
    # Qualtrics' Text iQ derived from the answer.
    is_open = True if id.endswith("_TEXT") else False if "_TEXT_" in id else None
    return About(" ".join(wording.split()), is_open)


def spanning(first: list[str], second: list[str]) -> Export:
    """Return a header like SurveyMonkey's, where a question stands over the first of its parts."""
    names, described, question = [], {}, ""
    for n, (name, part) in enumerate(zip_longest(first, second, fillvalue="")):
        question = name.strip() or question
        names.append(name or part)
        wording = question if part in ("", _OPEN, _CLOSED) else f"{question} - {part}"
        is_open = part == _OPEN or "please specify" in part.casefold()
        described[n] = About(wording, True if is_open else False if part == _CLOSED else None)
    return Export(names, described, 2)
