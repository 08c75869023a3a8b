"""Choose the columns of free text."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from enum import IntEnum
from typing import NamedTuple

from polytheme.errors import InputError
from polytheme.reading import headings
from polytheme.reading.missing_values import SKIP_CODES
from polytheme.reading.table import Table, cell_text, fold, listed

_ROWS_JUDGED = 2000
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_CHARACTERS_JUDGED = 300
_CODE = re.compile(
    r"[\W\d_]*|\S+@\S+|(?:\w+://|www\.|/)\S+|[!-~]*\d[!-~]*|[\d\W]+[a-z]{1,9}[\d\W]+\w{0,4}"
    r"|Mozilla/.*|\[?\{[\"'].*|\[[\"'].*",
    re.IGNORECASE,
)
_SCALE_POINT = re.compile(
    r"(?:\d+\W+)?(?:(?:very|somewhat|strongly|extremely|slightly|fairly|not at all|not very) \w+"
    r"|neither \w+ nor .*|yes|no|maybe|neutral|(?:dis)?agree|(?:dis|un)?satisfied|(?:un)?likely)"
)
_PARTICLES = {"de", "del", "der", "van", "von", "la", "da", "di", "of", "and", "at"}


class Request(NamedTuple):
    """What the user said about where the text is."""

    text: Sequence[str] = ()
    usual: str | None = None
    others: Sequence[str] = ()
    sheet: str | None = None

    @property
    def names(self) -> Sequence[str]:
        """The text columns to look for in a header."""
        return self.text or ([self.usual] if self.usual else [])


class Textiness(IntEnum):
    """How much a column resembles an open question. Only the top-rated columns are analysed."""

    NONE = 0
    WORDS = 1  # varied words, which could as well be names of places or products
    TITLE = 2
    REPEATED = 3  # sentences, which could as well be the options of a closed question
    OPEN = 4


def choose_questions(
    table: Table, request: Request, boxes: Sequence[Sequence[int]] = ()
) -> tuple[list[int], list[int]]:
    """Return the places of the columns to analyse, and of doubtful ones that were passed over.

    `boxes` has the columns of each question with several. The first stands for them all.
    """
    if request.text:
        # A heading that several columns share stands for all of them if it is given as often.
        found = ((name, table.find(name)) for name in request.text)
        named = (
            its if 1 < len(its) <= request.text.count(n) else [table.place(n)] for n, its in found
        )
        return list(dict.fromkeys(place for places in named for place in places)), []
    if request.usual is not None and len(places := table.find(request.usual)) == 1:
        return places, []
    if len(table.columns) == 1:
        return [0], []
    ratings = rate_columns(table, request.others)
    for first, *others in boxes:
        for place in others:
            ratings[first], ratings[place] = max(ratings[first], ratings[place]), Textiness.NONE
    best = max(ratings, default=Textiness.NONE)
    places = [n for n, rating in enumerate(ratings) if rating == best > Textiness.NONE]
    if len(places) == 1 or best > Textiness.WORDS:
        # With under 20 rows any column of words looks varied, so those are not reported.
        least = Textiness.WORDS if table.size >= 20 else Textiness.TITLE
        return places, [n for n, rating in enumerate(ratings) if least <= rating < best]
    problem = "several columns that may be free text:" if places else "no column of free text among"
    names = [table.columns[n] for n in places] or table.columns
    raise InputError(f"{table.source} has {problem} {listed(names)}. Choose with --text.")


def only_question(table: Table, places: Sequence[int]) -> int:
    """Return the one text column among `places`, for a command that cannot take several."""
    if len(places) > 1:
        names = listed([table.columns[place] for place in places])
        raise InputError(
            f"{table.source} has several columns of text: {names}. Choose one with --text."
        )
    return places[0]


def rate_columns(table: Table, others: Sequence[str] = ()) -> list[Textiness]:
    """Rate every column. Those named in `others` have another role."""
    taken = {place for name in others for place in table.find(name)}
    return [Textiness.NONE if n in taken else _rate(table, n) for n in range(len(table.columns))]


def _rate(table: Table, place: int) -> Textiness:
    name, wording = headings.words(table.columns[place]), headings.words(table.wording(place))
    is_open = table.about(place).is_open
    if is_open is False or headings.NOT_THE_ANSWER.fullmatch(name):
        return Textiness.NONE
    cells = _prose(table.column(place))
    if not cells:
        return Textiness.NONE
    proper = _most(cells, 0.8, _is_proper_name)
    asks = bool(headings.ASKS_OPENLY.search(wording))
    if headings.PERSONAL.fullmatch(name) or headings.PERSONAL.fullmatch(wording):
        # A column called "email" may hold whole messages.
        long = not proper and _most(cells, 0.5, lambda cell: len(cell.split()) > 7)
        return Textiness.TITLE if long else Textiness.NONE
    if is_open:
        return Textiness.OPEN
    named = headings.is_text_name(" ".join(name.split()[-2:])) and len(name.split()) <= 3
    choices = bool(headings.OFFERS_CHOICES.search(wording))
    unnumbered = table.wording(place).rstrip(" -[]()0123456789")
    asked = headings.is_question(unnumbered) or bool(re.match(r"q ?\d|what\b", wording))
    # Full names are as varied as answers are, whatever the question.
    full_names = proper and _most(cells, 0.8, lambda cell: " " in cell)
    rating = _rate_answers(
        Counter(map(fold, cells)), named, asks, asked and not (choices or full_names), proper
    )
    if asks and rating == Textiness.REPEATED and _is_typed({*cells}):
        rating = Textiness.OPEN
    if headings.CATEGORY.fullmatch(name):
        return min(rating, Textiness.WORDS)
    return min(rating, Textiness.TITLE) if headings.TITLE.fullmatch(name) else rating


def _prose(column: Sequence[object]) -> list[str]:
    """Return a sample of the cells with words, or none if most are numbers, codes or lists."""
    kinds = {*map(type, column)}
    if not kinds.isdisjoint((list, dict)):
        return []
    others = [] if kinds == {str} else [c for c in column if not isinstance(c, str | None)]
    typed = sum(cell_text(cell) not in SKIP_CODES for cell in others)
    texts = [text for c in column if isinstance(c, str) and (text := c.strip()) not in SKIP_CODES]
    # Sorting makes the judgement independent of row order.
    filled = sorted(filter(_LETTER_OR_DIGIT.search, texts))
    sample = [cell[:_CHARACTERS_JUDGED] for cell in filled[:: 1 + len(filled) // _ROWS_JUDGED]]
    prose = [
        cell
        for cell in sample
        if not _CODE.fullmatch(cell) and sum(map(str.isdigit, cell)) < 0.3 * len(cell)
    ]
    return prose if 2 * len(prose) * len(filled) >= len(sample) * (len(filled) + typed) else []


def _rate_answers(
    counts: Counter[str], named: bool, asks: bool, asked: bool, proper: bool
) -> Textiness:
    """Rate a column by the variety and length of its answers.

    The flags say whether the heading is a name for text (`named`), invites free text (`asks`) or is
    a question that offers no choices (`asked`), and whether the cells are mostly proper names.
    """
    total, distinct = counts.total(), len(counts)
    if distinct < 12 and _most(counts, 0.6, _SCALE_POINT.fullmatch):
        return Textiness.WORDS if named or asks else Textiness.NONE
    wordy = sum(map(_is_wordy, counts))
    if named and wordy:
        return Textiness.OPEN
    # People's own words leave a long tail of answers given once. A list of options does not.
    once = sum(count == 1 for count in counts.values())
    tail = once >= distinct / 2 and (once >= 8 or distinct >= 0.7 * total)
    varied = tail or distinct >= min(20, total / 2)
    if _is_checklist(counts):
        return Textiness.REPEATED if asks and varied else Textiness.NONE
    if not (named or asks) and _is_checklist_with_other(counts):
        return Textiness.NONE
    if wordy >= distinct / 3 and not proper:
        options = [count for count in counts.values() if count > 2]
        written_in = len(options) > 2 and sum(options) > 0.8 * total
        if (tail and not written_in) or (varied and asks and distinct >= 8):
            return Textiness.OPEN
        return Textiness.REPEATED if varied or (asks and distinct >= 8) else Textiness.NONE
    if tail and (named or asks or (asked and once >= 8)):
        return Textiness.OPEN
    if asks and asked and not proper and distinct >= 8:
        return Textiness.REPEATED
    return (
        Textiness.WORDS if varied or named or (asks and asked and distinct > 2) else Textiness.NONE
    )


def _is_typed(answers: Collection[str]) -> bool:
    """Whether some answers start with a capital and most do not. Options are written alike."""
    small = sum(answer[0].islower() for answer in answers)
    return len(answers) / 2 < small < len(answers)


def _most(cells: Collection[str], share: float, test: Callable[[str], object]) -> bool:
    return sum(bool(test(cell)) for cell in cells) >= share * len(cells)


def _is_wordy(cell: str) -> bool:
    # Scripts without spaces take about three bytes a character in UTF-8, so ten extra bytes mean
    # about five such characters.
    return len(cell.split()) >= 3 or len(cell.encode(errors="replace")) >= len(cell) + 10


def _is_proper_name(cell: str) -> bool:
    """Whether a cell is capitalised like a person, a place or a postal address."""
    initials = [word[0] for word in cell.split() if word[0].isalpha() and word not in _PARTICLES]
    return all(map(str.isupper, initials)) and not cell.isupper() and len(initials) <= 10


def _options_in(answer: str) -> list[str]:
    return [part.strip() for part in re.split("[,;|]", answer)]


def _is_checklist(answers: Collection[str]) -> bool:
    """Whether the answers are combinations of a few options."""
    parts = Counter(part for answer in answers for part in _options_in(answer))
    options = [count for part, count in parts.items() if part and count > 1]
    return 2 < len(options) <= 30 and sum(options) >= 0.8 * (parts.total() - parts[""])


def _is_checklist_with_other(counts: Counter[str]) -> bool:
    """Whether most rows hold only options, often several, and the rest what people wrote in."""
    ticks = {answer: {*_options_in(answer)} for answer in counts}
    rows = Counter(part for answer in counts.elements() for part in ticks[answer])
    options = {part for part, count in rows.items() if part and count >= 5}
    ticked = [answer for answer in counts if ticks[answer] <= options]
    several = sum(len(ticks[answer]) > 1 for answer in ticked)
    share = sum(counts[answer] for answer in ticked) / counts.total()
    return len(options) <= 30 and several >= max(3, len(ticked) / 3) and share >= 0.7
