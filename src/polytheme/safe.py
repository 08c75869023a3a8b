"""Keep users' text as text in a terminal and in a spreadsheet."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"[+-]?[\d.,]+(?:[eE][+-]?\d+)?%?|-+")


def printable(text: str) -> str:
    """Return text on one line, without characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))


def inert(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def as_typed(cell: str) -> str:
    """Undo `inert`."""
    return cell[1:] if cell.startswith("'") and inert(cell[1:]) == cell else cell
