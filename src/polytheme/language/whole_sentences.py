"""Sentences fit to quote, made by rejoining the pieces that the splitter cut mid-sentence."""

import re

from polytheme.language.sentences import MAX_BYTES, Span, clean, split_sentences

_LONGEST = 1000
_ENDED = re.compile(r"[.!?…。！？؟:/|•]\W*$")
_ABBREVIATION = re.compile(r"(?:\b[A-Za-z]\.[A-Za-z]|\b(?:Co|Corp|Inc|Ltd|Gov|Sen|Rep|Gen))\.$")
_INITIALS = re.compile(r"\W*(?:[A-Z]\.){1,3}")
_UNFINISHED = re.compile(r"\s(?:an?|the|of|and|or|than|by|its)$")
_ITEM = re.compile(r"[-*•–·>#]|\(?\w{1,2}[.)]\s")


def whole_sentences(text: str) -> list[Span]:
    """Return the offsets of sentences. A long one stays whole, up to 1,000 characters."""
    spans: list[Span] = []
    text, piece = clean(text), ""
    pieces = split_sentences(text)
    wrapped = any(len(text[start:end].splitlines()) > 1 for start, end in pieces)
    for start, end in pieces:
        first, last = spans[-1] if spans else (-_LONGEST, 0)
        before, piece = piece, text[start:end]
        if end - first <= _LONGEST and _continues(before, text[last:start], piece, wrapped):
            spans[-1] = first, end
        else:
            spans.append((start, end))
    return spans


def _continues(before: str, gap: str, after: str, wrapped: bool) -> bool:
    lines = len(f".{gap}.".splitlines()) - 1
    if lines > 1 or (lines and _ITEM.match(after)):
        return False
    if _INITIALS.fullmatch(before) or (_ABBREVIATION.search(before) and after[0].islower()):
        return True
    if _ENDED.search(before[-8:]):
        return False
    if not lines:
        return len(before.encode()) >= MAX_BYTES // 3
    # In wrapped prose a short line, such as one after a dateline, can still continue on the next. A
    # line in capitals above one that is not is a heading, and never continues.
    heading = before.isupper() and not after.isupper()
    hangs = before.split()[-1].istitle() and " " in before and not before.istitle()
    continues = wrapped and (hangs or not after[0].isupper() or "\n" in before)
    return not heading and (continues or bool(_UNFINISHED.search(before[-8:])))
