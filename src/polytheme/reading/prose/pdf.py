"""Read a PDF's text as paragraphs, without running headers and hyphenation."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

from polytheme.errors import InputError
from polytheme.plurals import plural
from polytheme.reading.prose.pdf_forms import Typed

# PDFium gives this in place of a hyphen and line break.
_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s{_HYPHEN}]+{_HYPHEN}?")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: ?(?:of|/) ?#)?\W*")
_STOP = re.compile(r"[.!?:。！？][\"”’)]?$")
_BULLET = re.compile(r"[•▪◦‣] ?")
_MARGIN = 0.15  # of the page's height


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


def read_pdf(data: bytes, source: str, notes: list[str]) -> list[str]:
    """Return the paragraphs and then what was typed onto the pages, and note what is left out."""
    import pypdfium2

    pages, edges, scans = [], [], []
    with pypdfium2.PdfDocument(data) as document:
        typed = Typed(document)
        for page in document:
            typed.add(page)
            pieces = _by_column(_merged(_words(page.get_textpage()), gap=1.5))
            pages.append(_merged(pieces, gap=math.inf))
            edges.append(_edges(pages[-1], page.get_height()))
            # A page with an image and at most two lines counts as a scan, since a scanner may stamp
            # a line or two of text on it.
            if len(pages[-1]) <= 2 and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                scans.append(str(len(pages)))
            page.close()
    seen = Counter(key for edge in edges for key in set(map(_pattern, edge)))
    # A line on 40% of the pages counts as a running header, because left and right pages may have
    # different ones.
    running = {key for key, count in seen.items() if count >= max(2, 0.4 * len(pages))}
    running |= set(filter(_PAGE_NUMBER.fullmatch, seen))
    lines = [
        line
        for page, edge in zip(pages, edges, strict=True)
        for line in page
        if not (line in edge and _pattern(line) in running)
    ]
    if not (lines or typed.texts):
        raise InputError(
            f"{source} has no text. If it is a scan, run text recognition (OCR) on it first."
        )
    if scans:
        notes.append(
            f"did not read the pictures that fill {plural(len(scans), 'page')}: "
            f"{', '.join(scans[:20])}. If they are scans, run text recognition (OCR) first."
        )
    notes += typed.notes
    return (_paragraphs(lines) if lines else []) + typed.texts


def _words(page: Any) -> Iterator[_Line]:
    """Yield the words in the order in which they were drawn."""
    from pypdfium2.raw import FPDFText_GetUnicode

    text = "".join(chr(FPDFText_GetUnicode(page.raw, n)) for n in range(page.count_chars()))
    for match in _WORD.finditer(text):
        left, bottom, start, top = page.get_charbox(match.start(), loose=True)
        end, _, right, _ = page.get_charbox(match.end() - 1, loose=True)
        yield _Line(match[0], min(left, end), max(right, start), bottom, top - bottom)


def _merged(pieces: Iterable[_Line], gap: float) -> list[_Line]:
    """Join neighbours on one baseline that are less than `gap` line heights apart."""
    lines: list[_Line] = []
    for piece in pieces:
        last = lines[-1] if lines else None
        if last and _level(last, piece) and piece.left - last.right < gap * last.height:
            left, right = min(last.left, piece.left), max(last.right, piece.right)
            lines[-1] = last._replace(text=f"{last.text} {piece.text}", left=left, right=right)
        else:
            lines.append(piece)
    return lines


def _level(line: _Line, other: _Line) -> bool:
    return abs(other.bottom - line.bottom) < 0.6 * line.height


def _by_column(lines: list[_Line]) -> list[_Line]:
    """If two columns were drawn in alternating lines, put the whole left column first."""
    starts = [
        after.left
        for line, after in pairwise(lines)
        if _level(line, after)
        and after.left > line.right
        and min(line.text.count(" "), after.text.count(" ")) >= 2
    ]
    if len(starts) < max(2, len(lines) / 4):
        return lines
    gutter = median_low(starts) - 1
    return sorted(lines, key=lambda line: line.left >= gutter)


def _edges(lines: Sequence[_Line], height: float) -> set[_Line]:
    """Return the lines that stand apart at the head and foot of a page."""
    ordered = sorted(lines, key=lambda line: line.bottom)
    edges: set[_Line] = set()
    for side in (ordered, ordered[::-1]):
        for count, (line, inner) in enumerate(pairwise(side[:5]), 1):
            if _MARGIN < line.bottom / height < 1 - _MARGIN and not line.text.isdigit():
                break
            if abs(inner.bottom - line.bottom) > 1.5 * line.height:
                edges.update(side[:count])
                break
    return edges


def _pattern(line: _Line) -> str:
    return re.sub(r"\d+", "#", line.text.casefold())


def _paragraphs(lines: Sequence[_Line]) -> list[str]:
    steps = [(a.bottom - b.bottom) / a.height for a, b in pairwise(lines) if a.height]
    spacing = median_low([step for step in steps if 0.7 < step < 2.2] or [1.2])
    width = sorted(line.right - line.left for line in lines)[len(lines) * 3 // 4]
    paragraphs = [[lines[0].text]]
    for line, after in pairwise(lines):
        if _ends_paragraph(line, after, spacing, width):
            paragraphs.append([])
        paragraphs[-1].append(after.text)
    compounds = {word for line in lines for word in re.findall(r"\b\w+-\w+", line.text.casefold())}
    return [_joined(paragraph, compounds) for paragraph in paragraphs]


def _ends_paragraph(line: _Line, after: _Line, spacing: float, width: float) -> bool:
    step, stopped = line.bottom - after.bottom, bool(_STOP.search(line.text))
    if line.text.endswith(_HYPHEN) or (not stopped and after.text[0].islower()):
        return False
    resized = abs(after.height - line.height) > 0.15 * line.height
    if resized or step > 1.3 * spacing * line.height or _BULLET.match(after.text):
        return True
    indented = step > 0 and after.left - line.left > line.height / 2
    return (stopped and indented) or line.right - line.left < (0.85 if stopped else 0.6) * width


def _joined(lines: Sequence[str], compounds: set[str]) -> str:
    def mend(match: re.Match[str]) -> str:
        compound = f"{match[1]}-{match[2]}"
        keep = compound.casefold() in compounds or not match[2][0].islower()
        return compound if keep else match[1] + match[2]

    text = re.sub(rf"\b(\w+)(?:[{_HYPHEN}\xad]\n?|-\n)(\w+)", mend, "\n".join(lines))
    text = re.sub("[\ufb00-\ufb06]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    # PDFium gives a character above U+FFFF as two surrogates, which are joined here.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace(_HYPHEN, "-").replace("\n", " ")
