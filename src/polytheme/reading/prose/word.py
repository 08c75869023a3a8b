"""Read a Word document's body, with its tables and text boxes."""

import io

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# These elements hold no visible text. Word stores a second copy of each text box for older
# programs, and tracked changes keep the text that was deleted or moved.
_UNSEEN = ("{*}Fallback", f"{_W}del", f"{_W}moveFrom", f"{_W}pPr")


def read_word(data: bytes) -> list[str]:
    """Return the paragraphs in the order in which they start."""
    import docx
    from lxml import etree

    body = docx.Document(io.BytesIO(data)).element.body
    etree.strip_elements(body, *_UNSEEN)
    parts: dict[object, list[str]] = {paragraph: [] for paragraph in body.iter(f"{_W}p")}
    for element in body.iter(f"{_W}t", *_MARKS):
        paragraph = next(element.iterancestors(f"{_W}p"))
        parts[paragraph].append(_MARKS.get(element.tag) or element.text or "")
    return [text for pieces in parts.values() if (text := "".join(pieces).strip())]
