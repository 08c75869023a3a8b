"""A file's bytes as text: whole, or a line at a time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import chardet

from polytheme.errors import InputError
from polytheme.reading.guards import kind_of
from polytheme.reading.values import MOST_CHARACTERS


class Text(NamedTuple):
    """Bytes and their encoding. Line ends are left as they are."""

    data: bytes
    encoding: str
    source: str

    def whole(self) -> str:
        """Return the whole text."""
        with self._open() as file:
            return file.read()

    def head(self) -> str:
        """Return the start of the text, up to twice the longest cell allowed."""
        with self._open() as file:
            return file.read(2 * MOST_CHARACTERS)

    def lines(self) -> Iterator[str]:
        """Yield its lines."""
        with self._open() as file:
            yield from file

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        try:
            yield io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")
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
    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    return Text(data, encoding or ("binary" if b"\0" in data else "utf-8"), source)
