"""Find the text that a Word document hides, directly or through a style."""

from functools import cache
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def drop_hidden(root: Any, styles: Any) -> bool:
    """Remove the hidden runs under an element, and return whether any had text."""
    by_id = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
    usual = {
        style.get(f"{W}type"): id
        for id, style in by_id.items()
        if style.get(f"{W}default") in ("1", "true", "on")
    }
    by_default = bool(_vanishes(styles.find(f"{W}docDefaults/{W}rPrDefault")))

    @cache
    def hides(id: str | None) -> bool | None:
        seen = set()
        while id in by_id and id not in seen:
            seen.add(id)
            if (hidden := _vanishes(by_id[id])) is not None:
                return hidden
            id = _value(by_id[id], f"{W}basedOn")
        return None

    def is_hidden(run: Any) -> bool:
        if (direct := _vanishes(run)) is not None:
            return direct
        paragraph, table = (next(run.iterancestors(W + tag), None) for tag in ("p", "tbl"))
        ids = (
            _value(run, f"{W}rPr/{W}rStyle"),
            _value(paragraph, f"{W}pPr/{W}pStyle") or usual.get("paragraph"),
            _value(table, f"{W}tblPr/{W}tblStyle"),
        )
        said = [hidden for id in ids if (hidden := hides(id)) is not None]
        return any(said) if said else by_default

    runs = [*filter(is_hidden, root.iter(f"{W}r"))]
    for run in runs:
        run.getparent().remove(run)
    return any((text.text or "").strip() for run in runs for text in run.iter(f"{W}t"))


def _vanishes(element: Any) -> bool | None:
    """Return whether a run or a style hides its text, or None if it does not say."""
    mark = None if element is None else element.find(f"{W}rPr/{W}vanish")
    return None if mark is None else mark.get(f"{W}val") not in ("0", "false", "off")


def _value(element: Any, path: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else str(found.get(f"{W}val"))
