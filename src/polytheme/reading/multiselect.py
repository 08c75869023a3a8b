"""Find the options in the answers to a "select all that apply" question."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from polytheme.reading.table import loose

_SURE_SEPARATORS = ";；|"
_MOSTLY = 0.8
_HALVES = re.compile(r"\d+,50?")  # ratings such as 3,5, whose parts would pass for options


def split_options(counts: Mapping[str, int]) -> dict[str, list[str]] | None:
    """Return the options in each of a column's values, or None if it is no multi-select column.

    `counts` has the number of rows with each value.
    """
    if used := [mark for mark in _SURE_SEPARATORS if any(mark in text for text in counts)]:
        options = _parted(counts, used[0])
        if any(parts != [text] for text, parts in options.items() if text):
            return options
    if all(_HALVES.fullmatch(text) for text in counts if "," in text):
        return None
    options = _parted(counts, ",")
    return options if _are_combined_freely(options, counts) else None


def _parted(texts: Iterable[str], mark: str) -> dict[str, list[str]]:
    """Part texts at a mark, but not inside brackets, nor between words that always go together."""
    piece = re.compile(rf"(?:\([^()]*\)|&amp;|[^{mark}])+")
    pieces = {text: [m for m in piece.finditer(text) if m[0].strip()] for text in texts}
    keys = {text: [loose(m[0]) for m in found] for text, found in pieces.items()}
    uses = Counter(key for its in keys.values() for key in its)
    pairs = Counter(pair for its in keys.values() for pair in pairwise(its))
    options = {}
    for text, found in pieces.items():
        spans = [m.span() for m in found[:1]]
        for (a, b), m in zip(pairwise(keys[text]), found[1:], strict=True):
            together = pairs[a, b] == uses[a] == uses[b]
            spans.append((spans.pop()[0], m.end()) if together else m.span())
        options[text] = [text[start:end].strip() for start, end in spans]
    return options


def _are_combined_freely(options: Mapping[str, list[str]], counts: Mapping[str, int]) -> bool:
    """Whether the parts behave as options do, and not as those of "Smith, John" or "Austin, TX".

    An option is also chosen alone, or comes both first and later. A surname or a state does not.
    """
    keys = {text: [*map(loose, parts)] for text, parts in options.items() if parts}
    several = {text: its for text, its in keys.items() if len(set(its)) > 1}
    alone = {its[0] for its in keys.values() if len(its) == 1}
    early = {key for its in several.values() for key in its[:-1]}
    late = {key for its in several.values() for key in its[1:]}
    free = alone | (early & late)
    mentions = Counter[bool]()
    for text, its in several.items():
        for key in its:
            mentions[key in free] += counts[text]
    return bool(several) and mentions[True] >= _MOSTLY * mentions.total()
