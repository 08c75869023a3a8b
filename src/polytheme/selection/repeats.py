"""Find text that says the same words again, whatever its punctuation, spacing or case."""

import re
from collections.abc import Iterator, Sequence

from polytheme.language.sentences import Span
from polytheme.language.words import CJK, LETTER

WORD = re.compile(rf"{LETTER}+|[{CJK}]")
STOPS = ".!?…。！？؟"
# Marks inside a sentence, each with the fewest words that a repeated part between them must have.
# The splitter does not cut at a stop if a small letter follows. Initials and lists are no repeats.
_MARKS = [
    (re.compile(r"([.!?](?=[\s.!?])|…)[\s.!?…]*"), 2),
    (re.compile(r"()[,;]\s+"), 3),
]


def letters(text: str) -> str:
    """Return what two texts have in common if one repeats the other."""
    return "".join(WORD.findall(text.casefold()))


def said_once(text: str, start: int, end: int) -> list[Span]:
    """Return a sentence's offsets, or if it repeats itself, those of parts that do not."""
    return [_trimmed(text, *part) for part in _parts(text, start, end)]


def _parts(text: str, start: int, end: int) -> list[Span]:
    """Part a sentence at its inner stops or commas, if that shows the same part twice."""
    for marks, fewest in _MARKS:
        if len(parts := [*_between(marks, text, start, end)]) > 1:
            texts = [text[a:b] for a, b in parts]
            long = [letters(part) for part in texts if len(WORD.findall(part)) >= fewest]
            if len(set(long)) < len(long):
                return [span for span, part in zip(parts, texts, strict=True) if letters(part)]
    return [(start, end)]


def _between(marks: re.Pattern[str], text: str, start: int, end: int) -> Iterator[Span]:
    """A part keeps what the pattern's group holds of its mark."""
    for mark in marks.finditer(text, start, end):
        yield start, mark.end(1)
        start = mark.end()
    if start < end:
        yield start, end


def _trimmed(text: str, start: int, end: int) -> Span:
    """Keep one copy of a phrase that is said over and over at either end of a sentence."""
    words = [*map(str.casefold, WORD.findall(text, start, end))]
    kept = len(words) - _spare_words(words[::-1])
    first = _spare_words(words[:kept])
    if kept < len(words):
        end = [*WORD.finditer(text, start, end)][kept - 1].end()
        end += text[end] in STOPS
    if first:
        start = [*WORD.finditer(text, start, end)][first].start()
    return start, end


def _spare_words(words: Sequence[str]) -> int:
    """Count the words in all but the last copy of a phrase that opens a text several times."""
    most = 0
    for size in (n for n in range(1, len(words) // 2 + 1) if words[n] == words[0]):
        phrase, spare = words[:size], 0
        while words[spare + size : spare + 2 * size] == phrase:
            spare += size
        # "So so" and "Bora Bora" mean more than one word does, and so does a row of figures.
        if spare > 1 and not "".join(phrase).isdecimal():
            most = max(most, spare)
    return most
