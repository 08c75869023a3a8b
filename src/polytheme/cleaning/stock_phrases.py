"""Stock phrases: the form labels, footers and openings that a corpus's texts repeat."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from polytheme.arrays import Bools, Floats, group_max
from polytheme.cleaning.shapes import NAME_SLOT, VALUE_SLOT, masked_shapes, shapes
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import analyse
from polytheme.language.remarks import GENERAL, NEGATIVE, SUBJECT
from polytheme.privacy.mask import mask_words, private_words
from polytheme.progress import silent
from polytheme.subjects.catalogue import names_a_subject

_STOPS = re.compile(r"(?<=[.!?。])(?<!\d\.)\s++")
_LABEL = re.compile(r"(?:^|(?<=\s)(?=[A-Z]))[^:：.!?]{1,60}[:：](?!//|\d)")
_OPENING_ENDS = re.compile(r"[.!?。:：)\]|*–—-](?=\s)")
_CLOSING_STARTS = re.compile(r"(?<=\s)(?:[A-Z(\[|*…©–—-]|(?<=[.!?]\s)\S)")
_TEXTS_READ, _EDGE = 400, 2000  # only this many characters at each end of a text are searched
_LONGEST, _MOST_JUDGED, _MOST_PHRASES = 240, 300, 100
_FEWEST_TEXTS, _LEAST_SHARE = 5, 0.04
_MOST_TEXTS = 0.45  # what this share of different texts say word for word is seldom their own
_LEAST_MOVED = 0.05
_FIELDS = ("message", "feedback", "contact", "phone", "account", "booking", "home", "work")
_WORDINGS = 5  # of a shape, which are judged together


def find_stock_phrases(texts: Sequence[str], encoder: Encoder) -> tuple[str, ...]:
    """Return the shapes that many of some distinct texts add to their own words, longest first.

    A text that many people paste is one distinct text, and so holds no stock phrase.
    """
    texts = texts[:: 1 + len(texts) // _TEXTS_READ]
    uses: dict[str, dict[int, str]] = defaultdict(dict)
    for row, text in enumerate(texts):
        for before, piece, after in _pieces(text):
            for shape in shapes(piece):
                uses[f"{before}{shape}{after}"][row] = piece
    fewest = max(_FEWEST_TEXTS, _LEAST_SHARE * len(texts))
    common = [s for s, rows in uses.items() if len(rows) >= fewest and _could_be_stock(s)]
    common = [shape for shape in common if not _moves_about(shape, uses[shape], texts)]
    common = sorted(common, key=lambda shape: (-len(uses[shape]), -len(shape), shape))[
        :_MOST_JUDGED
    ]
    shares = np.array([len(uses[shape]) / len(texts) for shape in common])
    wordings = [[*dict.fromkeys(uses[shape].values())][:_WORDINGS] for shape in common]
    stock: list[str] = []
    for shape, judged in zip(common, _are_stock(common, wordings, shares, encoder), strict=True):
        # "Comments: none" is a label with an answer, and the label is commoner alone.
        parts = (other for other in stock if len(other) > 4 and other.strip("\n") in shape)
        answered = any(len(uses[other]) > 1.5 * len(uses[shape]) for other in parts)
        wholes = (uses[other].keys() for other in stock if shape.strip("\n") in other)
        if judged and not answered and len(uses[shape].keys() - set().union(*wholes)) >= fewest:
            stock.append(shape)
    private = private_words(texts) if stock else set()
    longest_first = sorted(stock[:_MOST_PHRASES], key=lambda shape: (-len(shape), shape))
    return masked_shapes(mask_words(shape, private) for shape in longest_first)


def _pieces(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield each line, its starts and ends, its sentences and its labels, with their anchors."""
    ends = text if len(text) <= 2 * _EDGE else f"{text[:_EDGE]}\n{text[-_EDGE:]}"
    lines = [line.strip() for line in ends.splitlines() if line.strip()]
    for line in lines:
        if len(lines) > 1 and len(line) <= _LONGEST:
            yield "\n", line, "\n"
        for mark in _OPENING_ENDS.finditer(line, 0, _LONGEST):
            yield "\n", line[: mark.end()], ""
        for mark in _CLOSING_STARTS.finditer(line, max(len(line) - _LONGEST, 0)):
            yield "", line[mark.start() :], "\n"
        yield from (("", inner, "") for inner in _STOPS.split(line)[1:-1] if len(inner) > 16)
        if ":" in line or "：" in line:
            yield from (("", label[0], "") for label in _LABEL.finditer(line))


def _could_be_stock(shape: str) -> bool:
    worded = re.search(rf"[^\W\d]|{NAME_SLOT}", shape) and len(shape.strip()) <= _LONGEST
    return bool(worded)


def _moves_about(shape: str, uses: Mapping[int, str], texts: Sequence[str]) -> bool:
    """Whether a line opens some texts and closes others, as an item in people's own lists does."""
    if not (shape[0] == shape[-1] == "\n") or shape[:-1].endswith((":", "：", "?")):
        return False
    ends = [(texts[row].startswith(line), texts[row].endswith(line)) for row, line in uses.items()]
    return min(ends.count((True, False)), ends.count((False, True))) >= _LEAST_MOVED * len(uses)


def _are_stock(
    common: Sequence[str], wordings: Sequence[Sequence[str]], shares: Floats, encoder: Encoder
) -> Bools:
    """Tell stock phrases from the opinions and subjects that many people share."""
    plain = [shape.strip("\n") for shape in common]
    label = np.array([shape.endswith((":", "：", "?")) for shape in plain], bool)
    # People write short phrases by chance. And what has the shape of a name may be an answer.
    marked = np.array([VALUE_SLOT in s or len(s.encode()) >= 16 for s in plain], bool) | label
    fixed = np.array([NAME_SLOT not in s or VALUE_SLOT in s for s in plain], bool)
    everywhere = shares >= _MOST_TEXTS
    if not encoder.english or not common:
        return np.asarray(everywhere & fixed)
    analysis = analyse([w for some in wordings for w in some], encoder, silent, every_sentence=True)
    kinds, sizes = analysis.kinds, np.bincount(analysis.owner, minlength=len(analysis.texts))
    signs = [kinds[:, SUBJECT] + kinds[:, GENERAL], kinds[:, SUBJECT] * analysis.tones[:, NEGATIVE]]
    strongest = group_max(np.stack(signs, axis=1), np.arange(len(kinds)), sizes)
    parts = np.split(strongest, np.cumsum([*map(len, wordings)])[:-1])
    says_something, complains = np.array([part.mean(axis=0) for part in parts]).T > 0.5
    # A label such as "Food:" is the subject of what follows it.
    topics = (shape.rstrip(":：") for shape in plain)
    subject = np.array([t not in _FIELDS and names_a_subject(t) for t in topics], bool)
    idle = ~says_something & (marked | everywhere)
    return np.asarray(~subject & (idle | (everywhere & fixed & (label | ~complains))))
