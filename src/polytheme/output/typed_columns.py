"""Find the type of a column, for the formats in which a variable has only one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any, Literal, NamedTuple

from polytheme.errors import InputError
from polytheme.reading.dates import parse_dates
from polytheme.reading.figures import parse_numbers
from polytheme.reading.missing_values import is_blank, missing_reason, reason_code
from polytheme.reading.multiselect import split_options
from polytheme.reading.table import cell_text

type Kind = Literal["text", "number", "boolean", "date", "datetime", "duration"]

# A leading zero or a sixteenth digit makes an id, which would not come back from a number.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:[.,]\d+)?(?:e-\d\d)?", re.ASCII)
_SCALE_POINT = re.compile(r"(-?(?:0|[1-9]\d{0,3}))(?: [-–] | ?[=:] ?)([^\W\d].*)")
_MOMENT = re.compile(
    r"(\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4})(?:[ T](\d\d?:\d\d(?::\d\d(?:\.\d+)?)?))?"
)
_DURATION = re.compile(r"(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_BOOLEANS = {"false": False, "true": True}
_FIRST_YEAR = 1583  # SPSS has no earlier dates


class Typed(NamedTuple):
    """A column's values, all of one kind, with None for a missing one."""

    kind: Kind
    values: list[Any]
    labels: Mapping[float, str] = {}  # of numbers that were written as "5 - Great"


def typed_column(cells: Iterable[object]) -> Typed:
    """Give a column the type that all its values have, apart from marks such as "n/a"."""
    texts = [*map(cell_text, cells)]
    counts = Counter(map(str.strip, texts))
    filled = Counter({text: n for text, n in counts.items() if not _is_empty(text)})
    for kind, parse in _PARSERS.items() if filled else ():
        with suppress(InputError, ValueError):
            values = parse(filled)
            labels = _labels(filled) if kind == "number" else {}
            timed = any(isinstance(value, datetime) for value in values.values())
            found = [values.get(text.strip()) for text in texts]
            return Typed("datetime" if timed else kind, found, labels)
    return Typed("text", [text or None for text in texts])


def _is_empty(text: str) -> bool:
    # "None" and "Don't know" are answers, which a variable of numbers would lose.
    is_mark = is_blank(text) or text.casefold() in ("na", "n/a", "#n/a")
    return is_mark and text.casefold() != "none"


def _match(pattern: re.Pattern[str], text: str) -> re.Match[str]:
    if not (found := pattern.fullmatch(text)):
        raise ValueError(text)
    return found


def _labelled(text: str) -> tuple[int, str] | None:
    """Return the code and the label in "5 - Great" or "Refused (99)"."""
    if found := _SCALE_POINT.fullmatch(text):
        return int(found[1]), found[2]
    return None if (code := reason_code(text)) is None else (code, missing_reason(text))


def _labels(texts: Iterable[str]) -> dict[float, str]:
    pairs = set(filter(None, map(_labelled, texts)))
    if len(labels := dict[float, str](pairs)) < len(pairs):
        raise ValueError("One code has two labels")
    return labels


def _numbers(counts: Counter[str]) -> dict[str, float]:
    numbers: dict[str, float] = {t: found[0] for t in counts if (found := _labelled(t))}
    bare = [_match(_NUMBER, text)[0] for text in counts if text not in numbers]
    if not any("," in text for text in bare):
        return numbers | {text: float(text) for text in bare}
    if split_options(counts):
        raise ValueError("These are the codes of a multi-select question")
    return numbers | parse_numbers(bare)


def _booleans(texts: Iterable[str]) -> dict[str, bool]:
    if not all(text.casefold() in _BOOLEANS for text in texts):
        raise ValueError("Not all are true or false")
    return {text: _BOOLEANS[text.casefold()] for text in texts}


def _dates(texts: Iterable[str]) -> dict[str, date]:
    parts = {text: _match(_MOMENT, text).groups() for text in texts}
    days = parse_dates([*{day for day, _ in parts.values()}])
    if min(days.values()).year < _FIRST_YEAR:
        raise ValueError("A date is too early")
    if not any(clock for _, clock in parts.values()):
        return days
    return {
        text: datetime.combine(days[day], _clock(clock or "0:00"))
        for text, (day, clock) in parts.items()
    }


def _clock(text: str) -> time:
    hours, rest = text.split(":", 1)
    return time.fromisoformat(f"{hours:0>2}:{rest}")


def _durations(texts: Iterable[str]) -> dict[str, timedelta]:
    parts = {text: map(float, _match(_DURATION, text).groups()) for text in texts}
    return {text: timedelta(hours=h, minutes=m, seconds=s) for text, (h, m, s) in parts.items()}


_PARSERS: dict[Kind, Callable[[Counter[str]], Mapping[str, object]]] = {
    "number": _numbers,
    "boolean": _booleans,
    "date": _dates,
    "duration": _durations,
}
