"""Divide rows by date, into periods of a length that suits the data."""

from collections.abc import Callable
from datetime import date

from polytheme.arrays import Bools
from polytheme.findings.variables import Column, Parts

_MOST_PERIODS, _FEW_PERIODS, _ANSWERS_EACH = 24, 3, 30
# The month names are fixed here because those of strftime change with the locale.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def _month(day: date) -> str:
    return f"{_MONTHS[day.month - 1]} {day.year}"


def _day(day: date) -> str:
    return f"{day.day} {_month(day)}"


_NAMES: dict[str, Callable[[date], str]] = {
    "day": _day,
    "week": lambda day: f"week of {_day(date.fromordinal(day.toordinal() - day.weekday()))}",
    "month": _month,
    "quarter": lambda day: f"Q{(day.month + 2) // 3} {day.year}",
    "year": lambda day: str(day.year),
}


def periods(column: Column[date], used: Bools) -> tuple[str, Parts]:
    """Return the length chosen, and the periods that have answers, in order."""
    days = [
        day.toordinal() if day and use else 0 for day, use in zip(column.values, used, strict=True)
    ]
    distinct = sorted(set(days) - {0})
    named = {
        length: [name(date.fromordinal(day)) for day in distinct] for length, name in _NAMES.items()
    }
    counts = {length: len(set(names)) for length, names in named.items()}
    length = _length(counts, len(days) - days.count(0))
    order = {name: n for n, name in enumerate(dict.fromkeys(named[length]))}
    place = {day: (order[name],) for day, name in zip(distinct, named[length], strict=True)}
    return length, Parts(list(order), [place.get(day, ()) for day in days])


def _length(counts: dict[str, int], answers: int) -> str:
    """Choose the shortest length whose periods are few and well filled."""
    most = min(max(answers // _ANSWERS_EACH, _FEW_PERIODS), _MOST_PERIODS)
    fitting = [length for length, count in counts.items() if count <= most] or ["year"]
    # A single period cannot show change, so in that case use the longest length that gives several
    # periods, even if they hold few answers.
    divided = [length for length, count in counts.items() if count > 1]
    return fitting[0] if counts[fitting[0]] > 1 or not divided else divided[-1]
