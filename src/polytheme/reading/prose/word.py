"""Read a Word document's body, with its tables, text boxes, footnotes and endnotes."""

import io
import re
from collections.abc import Iterator
from typing import Any

from polytheme.reading.prose.hidden_text import W, drop_hidden

_MARKS = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
# These elements hold no visible text. Word stores a second copy of each text box for older
# programs, and tracked changes keep the text that was deleted or moved.
_UNSEEN = ("{*}Fallback", f"{W}del", f"{W}moveFrom")
_NOTES = {f"{W}footnoteReference": "footnotes", f"{W}endnoteReference": "endnotes"}
# A control that was copied as plain text keeps its prompt, but loses the mark of a placeholder.
_PROMPT = re.compile(r"Click (?:or tap )?(?:here )?to enter (?:text|a date)\.|Choose an item\.")
_UNREAD = {
    "comments": "comments",
    "header": "page headers",
    "footer": "page footers",
    "diagramData": "diagrams",
}
_EMBEDDED = ("aFChunk", "oleObject", "package")


def read_word(data: bytes, notes: list[str]) -> list[str]:
    """Return the paragraphs in the order in which they start, and note what is left out."""
    import docx
    from docx.oxml import parse_xml

    document = docx.Document(io.BytesIO(data))
    related = [
        (link.reltype.rpartition("/")[2], link.target_part)
        for link in document.part.rels.values()
        if not link.is_external
    ]
    roots = {kind: parse_xml(part.blob) for kind, part in related if kind in _NOTES.values()}
    body, styles = document.element.body, document.styles.element
    hidden = [_drop_unseen(root, styles) for root in (body, *roots.values())]
    unread = ["hidden text"] * any(hidden)
    for kind, part in related:
        if kind in _UNREAD and _has_words(parse_xml(part.blob)):
            unread.append(_UNREAD[kind])
        unread += ["embedded files"] * (kind in _EMBEDDED)
    if unread:
        notes.append(f"did not read the {', '.join(dict.fromkeys(unread))}")
    by_id = {(kind, note.get(f"{W}id")): note for kind, root in roots.items() for note in root}
    return [*_paragraphs(body, by_id)]


def _drop_unseen(root: Any, styles: Any) -> bool:
    """Remove what nobody wrote or sees. Return whether there was hidden text."""
    from lxml import etree

    etree.strip_elements(root, *_UNSEEN)
    for mark in root.findall(f".//{W}sdtPr/{W}showingPlcHdr"):
        if mark.get(f"{W}val") not in ("0", "false", "off"):
            etree.strip_elements(mark.getparent().getparent(), f"{W}sdtContent")
    hidden = drop_hidden(root, styles)
    etree.strip_elements(root, f"{W}pPr")  # its tab stops would pass for tabs
    return hidden


def _has_words(root: Any) -> bool:
    text = " ".join(element.text or "" for element in root.iter("{*}t"))
    return bool({*re.findall(r"[^\W\d]+", text.casefold())} - {"page", "of"})


def _paragraphs(root: Any, notes: dict[tuple[str, str], Any]) -> Iterator[str]:
    """Yield each paragraph, and after it the notes that it refers to."""
    parts: dict[Any, list[Any]] = {paragraph: [] for paragraph in root.iter(f"{W}p")}
    for element in root.iter(f"{W}t", *_MARKS, *_NOTES):
        parts[next(element.iterancestors(f"{W}p"))].append(element)
    for elements in parts.values():
        text = "".join(_MARKS.get(element.tag) or element.text or "" for element in elements)
        if text := _PROMPT.sub("", text).strip():
            yield text
        for mark in (element for element in elements if element.tag in _NOTES):
            if (note := notes.pop((_NOTES[mark.tag], mark.get(f"{W}id")), None)) is not None:
                yield from _paragraphs(note, notes)
