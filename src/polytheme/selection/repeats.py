"""Find text that says the same words again, whatever its punctuation, spacing or case."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from polytheme.language.sentences import Span
from polytheme.language.words import CJK, LETTER

WORD = re.compile(rf"{LETTER}+|[{CJK}]")
# Stops at which the splitter does not cut if a small letter follows.
_STOPS = re.compile(r"(?:[.!?;](?=[\s.!?])|…)[\s.!?;…]*")
_ENDS = ".!?…。！？؟"
_SHORTEST_PART = 3  # characters; initials are not parts


def letters(text: str) -> str:
    """Return what two texts have in common if one repeats the other."""
    return "".join(WORD.findall(text.casefold()))


def said_once(text: str, start: int, end: int) -> list[Span]:
    """Return a sentence's offsets, or if it repeats itself, those of parts that do not."""
    return [_trimmed(text, *part) for part in _parts(text, start, end)]


def _parts(text: str, start: int, end: int) -> list[Span]:
    """Part a sentence at its inner stops, if that shows the same part twice."""
    parts = [*_between_stops(text, start, end)]
    if len(parts) > 1:
        counts = Counter(letters(text[a:b]) for a, b in parts)
        if any(count > 1 and len(part) >= _SHORTEST_PART for part, count in counts.items()):
            return [(a, b) for a, b in parts if letters(text[a:b])]
    return [(start, end)]


def _between_stops(text: str, start: int, end: int) -> Iterator[Span]:
    for stops in _STOPS.finditer(text, start, end):
        yield start, stops.start() + 1
        start = stops.end()
    if start < end:
        yield start, end


def _trimmed(text: str, start: int, end: int) -> Span:
    """Keep one copy of a phrase that is said over and over at either end of a sentence."""
    found = [*WORD.finditer(text, start, end)]
    words = [word[0].casefold() for word in found]
    if spare := _spare_words(words[::-1]):
        del words[-spare:]
        end = found[len(words) - 1].end()
        end += text[end] in _ENDS
    if spare := _spare_words(words):
        start = found[spare].start()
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
