"""Read a column of numbers as people write them."""

import re

from polytheme.errors import InputError
from polytheme.reading.table import listed

_DIGITS = r"(?:\d+(?:[ '’]\d{3}\b|[.,]\d+)*|[.,]\d+)"
# A number with a unit or label, which may be a rating out of a maximum.
_FIGURE = re.compile(
    rf"(?P<before>\D*?)(?P<digits>{_DIGITS})(?P<power>e[-+]?\d\d?)?"
    r"(?: ?(?:/|out of|of) ?\d+)?\D*",
    re.IGNORECASE,
)
_WRITTEN_WITH = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}


def parse_numbers(texts: list[str]) -> dict[str, float]:
    """Return each text's number. The other values decide whether the comma in 1,234 is decimal."""
    readings = {text: _readings(text) for text in texts}
    marks = {mark for by_mark in readings.values() if len(by_mark) == 1 for mark in by_mark}
    numbers = {}
    for text, by_mark in readings.items():
        values = set(by_mark.values())
        if len(values) > 1 and len(marks) != 1:
            raise InputError(
                f"{text!r} may be {by_mark['.']:g} or {by_mark[',']:g}. Write the numbers without "
                "thousands separators, and one of them with more or fewer than three decimals."
            )
        numbers[text] = by_mark[min(marks)] if len(values) > 1 else values.pop()
    return numbers


def _readings(text: str) -> dict[str, float]:
    """Return the number for each decimal mark that the text allows."""
    if re.fullmatch("[★⭐☆\ufe0f]+", text):
        return dict.fromkeys(_WRITTEN_WITH, text.count("★") + text.count("⭐"))
    readings = {}
    if len(text) < 200 and (match := _FIGURE.fullmatch(text)):
        digits = re.sub(r"[^\d.,]", "", match["digits"])
        sign = "-" if re.fullmatch(r"[^\w\s]?[-−–][^\w\s]?", match["before"]) else ""
        for mark, form in _WRITTEN_WITH.items():
            if form.fullmatch(digits):
                plain = re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")
                readings[mark] = float(sign + plain + (match["power"] or ""))
    if not readings:
        raise InputError(
            f"{listed([text])} is not a number. Replace it with one, or choose another column."
        )
    return readings
