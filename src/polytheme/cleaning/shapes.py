"""A phrase's shape: its words in lower case, with slots for the dates and names that change.

A line break at either end of a shape says that it stands at that end of a line.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from polytheme.cleaning.cuts import Cut
from polytheme.privacy.mask import DOT, mask

VALUE_SLOT, NAME_SLOT = "\ufffc", "\ufffb"
_DAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?"
_MONTH = r"[^\W\d]{3,10}\.?"
_ENGLISH_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
# A date, a time, a reference number or an email address.
_VALUE = (
    rf"(?:\b{_DAY}(?:\d\d?(?:st|nd|rd|th|\.)? (?:de )?{_MONTH},? (?:de )?\d{{4}}"
    rf"|\d\d?(?:st|nd|rd|th)? {_ENGLISH_MONTH}|{_ENGLISH_MONTH} (?:\d\d?(?:st|nd|rd|th)?, )?\d+)"
    r"|\b[\w.+-]{1,40}+@[\w.-]{1,60}\w"
    r"|\b(?:[a-z]{1,4}[_-]?)?\d(?:[\w/:.-]{0,30}\w)?(?: ?[ap]m\b)?)"
)
_NAME = r"(?-i:\b[A-ZÀ-Þ][a-zß-ÿ'’-]{1,20}(?: [A-ZÀ-Þ][\w'’-]{0,20}){0,2}\b)"
_VALUES = re.compile(_VALUE, re.IGNORECASE)
# A capital at the start of a line says nothing, unless the name is all of the line.
_NAMES = re.compile(rf"(?<=[\w:,–—-] ){_NAME}(?!:)|^{_NAME}$")


def shapes(piece: str) -> set[str]:
    """Return a piece's shape, and another if it could hold a name."""
    valued = _VALUES.sub(VALUE_SLOT, piece) if re.search(r"[\d@]", piece) else piece
    return {" ".join(text.lower().split()) for text in (valued, _NAMES.sub(NAME_SLOT, valued))}


def masked_shapes(plain: Iterable[str]) -> tuple[str, ...]:
    """Mask shapes for a model to hold. A dot matches any character, so some must be left."""
    masked = map(mask, plain)
    return tuple(shape for shape in masked if shape.count(DOT) < 0.6 * len(shape.strip()))


def find_shapes(text: str, wanted: tuple[str, ...]) -> Iterator[Cut]:
    """Yield a cut for each phrase that has one of some shapes, of which the longest come first."""
    for found in _pattern(wanted).finditer(text):
        yield Cut(*found.span(), "repeated labels and footers")


@lru_cache(maxsize=16)
def _pattern(wanted: tuple[str, ...]) -> re.Pattern[str]:
    options = (
        r"^[ \t]*" * shape.startswith("\n")
        + re.escape(shape.strip("\n"))
        .replace(r"\ ", r"\s+")
        .replace(DOT, ".")
        .replace(VALUE_SLOT, _VALUE)
        .replace(NAME_SLOT, _NAME)
        + r"[ \t]*\r?$" * shape.endswith("\n")
        for shape in wanted
    )
    whole_words = rf"(?!(?<=[a-z])[a-z])(?:{'|'.join(options)})(?!(?<=[a-z])[a-z])"
    return re.compile(whole_words, re.IGNORECASE | re.MULTILINE)
