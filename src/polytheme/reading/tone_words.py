"""The words in which users name a tone: in a cell, or at the end of a code's name."""

import re

from polytheme.choices import TONE_LIMITS
from polytheme.errors import InputError
from polytheme.reading.table import fold

_WORDS = {
    "negative": "negative negatives neg - -1 complaint complaints criticism",
    "positive": "positive positives pos + 1 +1 praise compliment compliments",
    "neutral": "neutral neu 0",
    "mixed": "mixed both",
}
_TONES = {word: tone for tone, words in _WORDS.items() for word in words.split()}
_ENDING = re.compile(r"(.+?)(?:: ?| [-–—] | ?\()([A-Za-z]{6,11})\)?")


def read_sentiment(cell: object, where: str) -> str:
    """Return "positive", "negative", "neutral" or "mixed"."""
    if (tone := _TONES.get(fold(str(cell)))) is None:
        raise InputError(f"{where} is {str(cell)[:40]!r}. Write one of {', '.join(_WORDS)}.")
    return tone


def read_limit(cell: object, where: str) -> str:
    """Return the tones that a code is limited to, or "any", or "" for a blank."""
    text = fold(str(cell))
    limit = "any" if text in ("all", "both", "mixed") else _TONES.get(text, text)
    if limit not in ("", "any", *TONE_LIMITS):
        raise InputError(
            f"{where} is {text[:40]!r}. Write one of {', '.join(TONE_LIMITS)}, or any."
        )
    return limit


def part_name(name: str) -> tuple[str, str]:
    """Part "Staff: complaints" into its subject and its tone. Most names have the tone ""."""
    found = _ENDING.fullmatch(name)
    tone = _TONES.get(found[2].lower(), "") if found else ""
    return (found[1], tone) if found and tone in TONE_LIMITS else (name, "")
