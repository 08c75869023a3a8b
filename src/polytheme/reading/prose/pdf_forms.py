"""Read what people typed onto a PDF, which is kept apart from the text of its pages."""

import ctypes
import re
from collections.abc import Callable, Iterator
from typing import Any

_PASSWORD = 1 << 13  # among a field's flags


class Typed:
    """The text fields and text boxes of a document, gathered page by page."""

    def __init__(self, document: Any) -> None:
        from pypdfium2 import raw

        # An XFA form keeps its answers in XML, which this build of PDFium does not read.
        self._is_xfa = document.get_formtype() == raw.FORMTYPE_XFA_FULL
        if not self._is_xfa:
            document.init_forms()
        self._form = document.formenv.raw if document.formenv else None
        self._texts: dict[tuple[object, str], None] = {}
        self._has_comments = False

    @property
    def texts(self) -> list[str]:
        """Each field's or box's text, in the order of the pages and from their tops down."""
        return [text for _, text in self._texts]

    @property
    def notes(self) -> list[str]:
        """What was left out."""
        xfa = "did not read the fields of its XFA form. Print it to a new PDF first."
        return [xfa] * self._is_xfa + ["did not read the comments"] * self._has_comments

    def add(self, page: Any) -> None:
        """Read a page's annotations."""
        from pypdfium2 import raw

        for annotation in sorted(_shown(page), key=_place):
            kind, name, text = raw.FPDFAnnot_GetSubtype(annotation), "", ""
            if kind == raw.FPDF_ANNOT_WIDGET:
                name, text = self._field(annotation)
            elif kind == raw.FPDF_ANNOT_FREETEXT:
                text = _entry(annotation, b"Contents")
            elif kind != raw.FPDF_ANNOT_LINK and _entry(annotation, b"Contents"):
                self._has_comments = True
            # One field may be shown in several places.
            if text:
                self._texts[name or object(), text] = None
            raw.FPDFPage_CloseAnnot(annotation)

    def _field(self, widget: Any) -> tuple[str, str]:
        """Return a text field's name and value."""
        from pypdfium2 import raw

        # Joining PDFs often drops the list of fields, and leaves each value in its widget.
        own = _entry(widget, b"V")
        kind = raw.FPDFAnnot_GetFormFieldType(self._form, widget) if self._form else -1
        if kind < 0:
            return "", own if _entry(widget, b"FT") == "Tx" else ""
        is_secret = raw.FPDFAnnot_GetFormFieldFlags(self._form, widget) & _PASSWORD
        if kind != raw.FPDF_FORMFIELD_TEXTFIELD or is_secret:
            return "", ""
        name = _string(raw.FPDFAnnot_GetFormFieldName, self._form, widget)
        return name, own or _string(raw.FPDFAnnot_GetFormFieldValue, self._form, widget)


def _shown(page: Any) -> Iterator[Any]:
    from pypdfium2 import raw

    hidden = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
    for n in range(raw.FPDFPage_GetAnnotCount(page)):
        if not (annotation := raw.FPDFPage_GetAnnot(page, n)):
            continue
        if raw.FPDFAnnot_GetFlags(annotation) & hidden:
            raw.FPDFPage_CloseAnnot(annotation)
        else:
            yield annotation


def _place(annotation: Any) -> tuple[float, float]:
    from pypdfium2 import raw

    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    return -max(box.top, box.bottom), box.left


def _entry(annotation: Any, key: bytes) -> str:
    from pypdfium2 import raw

    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _string(get: Callable[..., int], *arguments: object) -> str:
    """Call one of PDFium's getters, which first tell the size of their UTF-16 and then give it."""
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(*arguments, buffer, size)
    return re.sub(r"\r\n?", "\n", bytes(buffer)[:-2].decode("utf-16-le", "replace")).strip()
