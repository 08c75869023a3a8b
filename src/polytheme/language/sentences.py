"""Split text into sentences, as offsets. Together they cover every non-space character."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

Span = tuple[int, int]

# A longer sentence is cut, which keeps it within the encoder's 512 tokens in any script.
MAX_BYTES = 400
# sentencex reads this many characters at a time, so that no input costs it quadratic time.
_WINDOW = 4000
_NARROWEST_WRAP = 40

_SURROGATE = re.compile("[\ud800-\udfff]")
_PLAIN = re.compile(rf"[A-Za-z][A-Za-z0-9 ,'-]{{0,{MAX_BYTES - 3}}}[A-Za-z0-9.?!]")
_LINE = re.compile(r"[^\r\n\v\f\u2028\u2029]+")
_LIST_ITEM = re.compile(r"\s*(?:[-*•–·>]|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_INNER_STOP = re.compile(r"[^\w\s,'’-][\s,'’-]*\w")
# These end a sentence too: the slashes that mark an interviewer's probe, bars, bullets, and the
# stops of other scripts.
_SEPARATOR = re.compile(r"(?<![:/])//+|\\\\+(?=\s)|\s[|•]+\s|[。！？؟]+[」』”’）]*")
_RUN_ON = re.compile(
    r"(?<!\S)[A-Z]?[a-z'’]{2,}(?:[!?]+|\.+(?!(?:com|org|net|edu|gov|io|uk|de|js|py|txt|pdf|csv"
    r"|docx?|xlsx?|html?|xml|json|exe|dll|php|jpg|png|zip|config)\b))"
    r"(?=(?:I|[A-Za-z][a-z'’]+)[,.!?]*(?:\s|$))"
)


def clean(text: str) -> str:
    """Replace the lone surrogates found in broken exports, which the libraries reject."""
    return _SURROGATE.sub("\ufffd", text)


def split_sentences(text: str) -> list[Span]:
    """Return the sentences' (start, end) offsets, in order, without outer white space."""
    if _PLAIN.fullmatch(text):
        return [(0, len(text))]
    cuts = {0, len(text), *_line_breaks(text)}
    cuts.update(m.end() for pattern in (_SEPARATOR, _RUN_ON) for m in pattern.finditer(text))
    flat = re.sub(r"\s", " ", text)
    for start, end in pairwise(sorted(cuts)):
        cuts.update(_stops(flat, start, end))
    return [span for start, end in pairwise(sorted(cuts)) for span in _capped(flat, start, end)]


def _line_breaks(text: str) -> Iterator[int]:
    """Yield the starts of lines, except where prose was wrapped to a width."""
    lines = list(_LINE.finditer(text))
    for n, (above, below) in enumerate(pairwise(lines)):
        nearby = lines[max(0, n - 3) : n + 4]
        width = max(_NARROWEST_WRAP, *(line.end() - line.start() for line in nearby))
        word = (below[0].split(maxsplit=1) or [""])[0]
        # A wrapped line ends because the next word would not have fitted.
        full = len(above[0]) + 1 + len(word) > 0.85 * width
        adjacent = text[above.end() : below.start()] in ("\n", "\r\n", "\r")
        new_item = word.istitle() and word != "I" and not _hangs(above[0])
        if not (full and adjacent and word) or new_item or _LIST_ITEM.match(below[0]):
            yield below.start()


def _hangs(line: str) -> bool:
    """Whether a line ends so that a capitalised word can continue it."""
    last = (line.rsplit(maxsplit=1) or [""])[-1]
    return len(last) <= 4 or last.istitle() or not last.isalpha()


def _stops(text: str, start: int, end: int) -> Iterator[int]:
    if not _INNER_STOP.search(text, start, end):
        return
    while True:
        window = text[start : min(end, start + _WINDOW)]
        found = [start + b["start_index"] for b in sentencex.get_sentence_boundaries("en", window)]
        # sentencex also cuts inside "ASP.NET", and after the "1." of a list.
        found = [
            cut
            for before, cut in pairwise(found)
            if not (text[cut - 1].isascii() and text[cut - 1] != " ")
            and not _LIST_ITEM.fullmatch(text, before, cut)
        ]
        yield from found
        if start + _WINDOW >= end:
            return
        start = max([start + _WINDOW // 2, *found])


def _capped(text: str, start: int, end: int) -> Iterator[Span]:
    """Trim a span, and cut a long one at its last comma or space within the limit."""
    end = start + len(text[start:end].rstrip())
    while start < end:
        if text[start] == " ":
            start += 1
            continue
        piece = (
            text[start : min(end, start + MAX_BYTES)].encode()[:MAX_BYTES].decode(errors="ignore")
        )
        if start + len(piece) < end:
            half = len(piece) // 2
            places = (piece.rfind(mark, half) + 1 for mark in ("; ", ", ", "，", "、", " "))
            piece = piece[: next(filter(None, places), len(piece))]
        yield start, start + len(piece.rstrip())
        start += len(piece)
