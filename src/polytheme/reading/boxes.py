"""Find the columns that are numbered answer boxes of one question, by their headings."""

import re
from collections.abc import Collection
from typing import NamedTuple

from polytheme.reading import headings
from polytheme.reading.table import Table

_ORDINALS = {
    word: str(number)
    for number, words in enumerate(
        ("first 1st", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th"), 1
    )
    for word in words.split()
}
# Nouns for what one respondent gives several of, as in "Reason 1". "Product" and "Day" are not
# here, since "Product 1" and "Product 2" are separate questions.
_GIVEN = re.compile(
    r"(?:q \d+ )?(?:(?:main|top|key|your|other|click to write|form|text|answer) ){0,2}"
    r"(?:reason|mention|suggestion|word|thing|improvement|(?:dis)?like|concern|priority|strength"
    r"|weakness|benefit|complaint|barrier|challenge|issue|problem|box|field"
    r"|grund|nennung|raison|motivo|razón|reden)s?(?: (?:no|number))?(?: for .*)?"
)
# In "Why? - Answer 2", these count the boxes of a question. Alone, "Answer 2" may count questions.
_PART = re.compile(r"(?:answer|response|comment|text|line|item)?")
_SEVERAL = re.compile(r"\b(?:two|three|four|five|up to \d+|top \d+|[2-5] \w+s)\b")
_QUESTION_AND_PART = re.compile(r"(.*\S)(?:\s+[-–—]\s+|(?<=[?:.])[\s-]+|-(?=\d+$)|\s*[\[(])(.+)")
_QUALTRICS_NAME = re.compile(r"(Q[\w.]*?)_(\d+)(?:_TEXT)?")
_LONGEST_WORDING = 200  # exports cut longer ones short, which makes the rows of a matrix alike


class Boxes(NamedTuple):
    """Columns that hold the answers to one question."""

    places: list[int]
    wording: str = ""


class _Box(NamedTuple):
    question: str
    part: str  # without its number
    number: int


def find_boxes(table: Table, passed_over: Collection[int] = ()) -> list[Boxes]:
    """Return each run of columns whose headings differ only by their numbers, from 1 up."""
    runs: list[dict[int, int]] = []  # each box's place by its number
    questions, last = [], None
    for place in range(len(table.columns)):
        is_free = place not in passed_over and table.about(place).is_open is not False
        if box := _box(table, place) if is_free else None:
            if not last or box[:2] != last[:2] or box.number in runs[-1]:
                runs.append({})
                questions.append(box.question)
            runs[-1][box.number] = place
        last = box
    return [
        Boxes([run[number] for number in sorted(run)], question)
        for run, question in zip(runs, questions, strict=True)
        if len(run) > 1 and {*run} == {*range(1, len(run) + 1)}
    ]


def _box(table: Table, place: int) -> _Box | None:
    name, wording = table.columns[place], table.wording(place)
    # pandas and R number the repeats of a heading in this way.
    if re.search(r"\w\.+\d+$", wording):
        return None
    if split := _QUESTION_AND_PART.fullmatch(wording[:2000]):
        question, (part, number) = split[1], _counted(split[2])
        is_asked = wording != name or question.endswith("?") or _asks_for_several(question)
        if number and (_GIVEN.fullmatch(part) or _is_part(part, question, is_asked)):
            return _Box(question, part, number)
    part, number = _counted(wording)
    if _GIVEN.fullmatch(part) and (number or " " not in part):
        return _Box("", part, number or 1)
    named = _QUALTRICS_NAME.fullmatch(name)
    if named and wording != name and len(wording) < _LONGEST_WORDING and "..." not in wording:
        return _Box(wording, named[1], int(named[2]))
    return None


def _is_part(part: str, question: str, is_asked: bool) -> bool:
    """Whether a part only counts boxes, as "Idea" does under "List three ideas"."""
    listed = _asks_for_several(question) and f"{part}s" in headings.words(question).split()
    return listed or (is_asked and bool(_PART.fullmatch(part)))


def _asks_for_several(question: str) -> bool:
    return bool(_SEVERAL.search(headings.words(question)))


def _counted(heading: str) -> tuple[str, int]:
    """Return a heading's words without the number that counts it, and that number or 0."""
    words = [_ORDINALS.get(word, word) for word in headings.words(heading).split()]
    words = re.findall(r"\d{1,4}|[^\d ]+", " ".join(words))
    # The number in "Q2" counts questions, and the one in "Reason for score 2" counts scores.
    own = words[: words.index("for")] if "for" in words else words
    numbers = [n for n, word in enumerate(own) if word.isdecimal() and own[n - 1 : n] != ["q"]]
    number = int(words.pop(numbers[0])) if numbers else 0
    return " ".join(words), number
