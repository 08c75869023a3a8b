"""Read the multi-row headers that Qualtrics and SurveyMonkey write."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from polytheme.reading.table import About

_IMPORT_ID = re.compile(r'\{"ImportId": ?"([^"]*)"')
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
        pairs = zip_longest(second, third, fillvalue="")
        return Export(first, {n: _imported(*pair) for n, pair in enumerate(pairs)}, 3)
    # Qualtrics' older exports and its workbooks have no import ids.
    legacy = first[0] == "V1" and second[:1] == ["ResponseID"]
    if legacy or _has_wordings(first, second):
        pairs = zip_longest(second, first, fillvalue="")
        return Export(first, {n: _imported(*pair) for n, pair in enumerate(pairs)}, 2)
    marked = _OPEN in second or _CLOSED in second
    if second[:1] == [""] and first[0] and (marked or first[0] in _RESPONDENT):
        return _survey_monkey(first, second)
    return None


def _has_wordings(first: list[str], second: list[str]) -> bool:
    under = dict(zip(first, second, strict=False))
    # In a data row these columns always contain digits, so a row without any holds the wordings.
    cells = [under[name] for name in ("StartDate", "EndDate", "ResponseId") if name in under]
    return len(cells) > 1 and all(re.fullmatch(r"\D+", cell) for cell in cells)


def _imported(wording: str, id: str) -> About:
    id = match[1] if (match := _IMPORT_ID.match(id)) else id
    # An id that ends in _TEXT is an open answer. One with a further suffix is a column that
    # Qualtrics' Text iQ derived from the answer.
    is_open = True if id.endswith("_TEXT") else False if "_TEXT_" in id else None
    return About(" ".join(wording.split()), is_open)


def _survey_monkey(first: list[str], second: list[str]) -> Export:
    names, described, question = [], {}, ""
    for n, (name, part) in enumerate(zip_longest(first, second, fillvalue="")):
        question = name.strip() or question
        names.append(name or part)
        wording = question if part in ("", _OPEN, _CLOSED) else f"{question} - {part}"
        is_open = part == _OPEN or "please specify" in part.casefold()
        described[n] = About(wording, True if is_open else False if part == _CLOSED else None)
    return Export(names, described, 2)
