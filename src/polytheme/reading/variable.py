"""An entry in the dictionary of an SPSS file, and how the values that it describes are shown."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

SPSS_EPOCH = datetime(1582, 10, 14)  # SPSS holds a date as the seconds since then
_FORMAT = re.compile(r"(?P<kind>[A-Z]*)(?P<width>\d*)")
_DATES = ("DATE", "ADATE", "EDATE", "JDATE", "SDATE", "QYR", "MOYR", "WKYR")
_MOMENTS, _TIMES = ("DATETIME", "YMDHMS"), ("TIME", "DTIME", "MTIME")


class Variable(NamedTuple):
    """What SPSS knows of a variable, apart from its name and its label."""

    format: str  # such as "F8.2", "A40" or "DATE11"
    measure: str = "unknown"
    labels: Mapping[Any, str] = {}  # by code
    missing: Sequence[Sequence[Any]] = ()  # ranges of user-missing codes, as (lowest, highest)
    display_width: int = 8

    @property
    def layout(self) -> tuple[str, int]:
        """The format's kind and its width, such as ("F", 8)."""
        found = _FORMAT.match(self.format)
        assert found is not None
        return found["kind"], int(found["width"] or 0)

    @property
    def is_string(self) -> bool:
        """Whether its codes are text."""
        return self.layout[0] in ("A", "AHEX")

    def is_missing(self, code: Any) -> bool:
        """Whether a code is declared to be missing."""
        return any(low <= code <= high for low, high in self.missing)

    def shown(self, code: Any) -> object:
        """Return the cell for a code: its label, or else what its format makes of it."""
        if code is None or self.is_missing(code):
            return None
        if (label := self.labels.get(code, "")).strip():
            return label
        kind, width = self.layout
        if kind == "N" and isinstance(code, int):
            return f"{code:0{width}}"
        with suppress(OverflowError):  # a number past the year 9999 stays a number
            if kind in _TIMES:
                span = timedelta(seconds=code)
                return span if span.days else (SPSS_EPOCH + span).time()
            if kind in (*_DATES, *_MOMENTS):
                moment = SPSS_EPOCH + timedelta(seconds=code)
                return moment.date() if kind in _DATES else moment
        return code

    def joined(self, other: Variable) -> Variable:
        """Add what another file says of the same variable. Where the two differ, this one holds."""
        if self.is_string != other.is_string:
            return self
        return self._replace(
            labels={**other.labels, **self.labels}, missing=self.missing or other.missing
        )
