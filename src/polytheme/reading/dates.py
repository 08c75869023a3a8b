"""Read a column of dates as people write them."""

import re
from contextlib import suppress
from datetime import date, timedelta

from polytheme.errors import InputError
from polytheme.reading.table import listed

# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTH_OF = {
    name[:length]: month
    for month, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_TIME = re.compile(
    r"t?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[ap]\.?m\.?)?(?: ?(?:gmt|utc)?[-+]\d\d?:?\d*)?"
)
_PERIOD = re.compile(r"(?<![a-z])([qhw])(\d\d?)(?!\d)")
_MONTHS_IN = {"q": 3, "h": 6}


def parse_dates(texts: list[str]) -> dict[str, date]:
    """Return each text's date. The column shows whether the day or the month comes first."""
    readings = {text: _readings(text) for text in texts}
    shown = {
        order: text for text, options in readings.items() if len(options) == 1 for order in options
    }
    if len(shown) > 1:
        raise InputError(
            f"{shown['day']!r} has the day first, but {shown['month']!r} the month. "
            "Write all dates as year-month-day."
        )
    dates = {}
    for text, options in readings.items():
        # Dates with dots, such as 01.02.2024, are taken as day first unless the column shows
        # otherwise.
        order = next(iter(shown), "day" if re.match(r"\d+\. ?\d+\.", text) else None)
        if order is None and options["day"] != options["month"]:
            raise InputError(
                f"{text!r} may be {options['day']} or {options['month']}, and no other value shows "
                "which. Write the dates as year-month-day, or save them as dates in a workbook."
            )
        dates[text] = options[order or "day"]
    return dates


def _readings(text: str) -> dict[str, date]:
    """Return the date with the day first and with the month first, where each is possible."""
    plain, readings = _TIME.sub(" ", text[:100].casefold()).strip(), {}
    for order in ("day", "month"):
        with suppress(ValueError, OverflowError):
            readings[order] = _date(plain, order)
    if not readings:
        raise InputError(
            f"{listed([text])} is not a date. Write it as year-month-day, or choose another column."
        )
    return readings


def _date(text: str, first: str) -> date:
    if re.fullmatch(r"\d{5,}(?:\.\d+)?|\d{4}", text):
        return _from_number(int(float(text)))
    if period := _PERIOD.search(text):
        year, *day = re.findall(r"\d+", _PERIOD.sub(" ", text))
        if period[1] == "w":
            return date.fromisocalendar(_year(year), int(period[2]), int(day[0]) if day else 1)
        return date(_year(year), (int(period[2]) - 1) * _MONTHS_IN[period[1]] + 1, 1)
    numbers = re.findall(r"\d+", text)
    named = [_MONTH_OF[word] for word in re.findall(r"[^\W\d]+", text) if word in _MONTH_OF]
    year_first = bool(numbers) and len(numbers[0]) == 4
    year, *rest = numbers if year_first else numbers[-1:] + numbers[:-1]
    parts = list(map(int, rest))
    if named:
        # Use the last month name, because a weekday before it may look like a month: "mar." is
        # Tuesday in French.
        parts.insert(0, named[-1])
    elif len(parts) < 2 and re.search("[a-z]{2}", text):
        raise ValueError(text)
    elif first == "day" and not year_first:
        parts.reverse()
    month, day_number = [*parts, 1] if len(parts) == 1 and len(year) == 4 else parts
    return date(_year(year), month, day_number)


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    return int(digits) + (0 if len(digits) == 4 else 2000 if digits < "69" else 1900)


def _from_number(number: int) -> date:
    """Read a year, 202403, 20240331, Excel's count of days, or Unix time."""
    if 1800 <= number <= 2200:
        return date(number, 1, 1)
    if 20_000 <= number <= 80_000:
        return date(1899, 12, 30) + timedelta(number)
    if 180_000 <= number <= 220_000:
        return date(*divmod(number, 100), 1)
    if 18_000_000 <= number <= 22_000_000:
        return date.fromisoformat(str(number))
    for per_second in (1, 1000):
        if 3e8 <= number / per_second <= 5e9:
            return date(1970, 1, 1) + timedelta(seconds=number / per_second)
    raise ValueError(number)
