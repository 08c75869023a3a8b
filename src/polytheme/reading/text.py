"""A file's bytes as text: whole, or a line at a time."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import chardet

from polytheme.errors import InputError
from polytheme.plurals import first_few
from polytheme.reading.guards import kind_of

# What spreadsheets, editors and survey tools write. Rarer encodings win by chance on English text
# with a few symbols, as ISO 8859-15 does by reading "½" as "œ".
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp1258", "cp932", "cp949", "gb18030", "big5hkscs", "euc_jis_2004", "iso2022_jp_2"),
    *("iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "mac-roman", "cp850", "cp866"),
)
_ASCII = re.compile(rb"[\0-\x7f]*")
# One damaged byte in what chardet sees rules out the right encoding, so it sees only a few. With
# fewer than this, it mistakes Polish and Czech for Western European.
_BYTES_JUDGED = 256
_HEAD = 100_000


@dataclass(frozen=True)
class Text:
    """Bytes and their encoding. Line ends are left as they are."""

    data: bytes
    encoding: str
    source: str
    _damaged: set[int] = field(default_factory=set)  # among the lines read so far

    def whole(self) -> str:
        """Return the whole text."""
        return "".join(self.lines())

    def head(self) -> str:
        """Return the start of the text."""
        with self._open() as file:
            return file.read(_HEAD)

    def lines(self) -> Iterator[str]:
        """Yield its lines."""
        with self._open() as file:
            for number, line in enumerate(file, 1):
                if "\ufffd" in line:
                    self._damaged.add(number)
                yield line

    @property
    def notes(self) -> list[str]:
        """What a user should know of the text that has been read."""
        notes = []
        if not (self.encoding.casefold().startswith("utf") or self.data.isascii()):
            notes.append(
                f"read as {self.encoding}. If its letters look wrong, save it again as UTF-8."
            )
        if self._damaged:
            where = line_numbers(sorted(self._damaged))
            notes.append(f"damaged characters are read as \ufffd, in {where}.")
        return notes

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        try:
            yield io.TextIOWrapper(io.BytesIO(self.data), self.encoding, "replace", newline="")
        except (LookupError, UnicodeError) as error:
            raise InputError(
                f"{self.source} is not readable text. Save it again, as UTF-8."
            ) from error


def as_text(data: bytes, source: str, markup: bool = False) -> Text:
    """Find the encoding of a file that should be text."""
    if (kind := kind_of(data)) and not (markup and "XML" in kind):
        raise InputError(
            f"{source} is not readable text: it starts like {kind}. "
            "Give it the extension of its real kind, or export it again."
        )
    # ASCII is the same in nearly every encoding, so the evidence starts where it ends.
    judged = next(_ASCII.finditer(data)).end() + _BYTES_JUDGED
    encoding = chardet.detect(
        data, max_bytes=judged, include_encodings=_ENCODINGS, prefer_superset=True
    )["encoding"]
    return Text(data, encoding or ("binary" if b"\0" in data else "utf-8"), source)


def line_numbers(numbers: list[int]) -> str:
    """Name some lines, for a message."""
    return f"line{'s' * (len(numbers) > 1)} {first_few(numbers, 10)}"
