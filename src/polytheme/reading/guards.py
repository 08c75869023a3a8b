"""Refuse files that are damaged, of another kind than they claim, or past the limits."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from polytheme.errors import InputError
from polytheme.reading.table import Table
from polytheme.reading.values import MOST_CHARACTERS

MOST_UNPACKED_BYTES = 1_500_000_000
MOST_NESTING = 100
# Real workbooks unpack to 5 to 30 times their size.
_MOST_PACKING, _SMALL_BYTES = 100, 100_000_000
_SIGNATURES = {
    rb"PK\x03\x04": "a zip archive, such as .xlsx or .docx",
    rb"\xd0\xcf\x11\xe0": "an Office file that is old (.xls, .doc) or has a password",
    rb"%PDF-\d": "a PDF",
    rb"PAR1\x15": "Parquet",
    rb"\$FL[23]@": "an SPSS file",
    rb"\x1f\x8b": "a gzip archive",
    rb"\{\\rtf": "rich text (.rtf)",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html[\s>]|\?xml )": "a web page or XML",
}


def kind_of(data: bytes) -> str | None:
    """Return what a file's first bytes show it to be."""
    return next((kind for start, kind in _SIGNATURES.items() if re.match(start, data)), None)


@contextmanager
def reading_as(kind: str, data: bytes, source: str) -> Iterator[None]:
    """Turn a library's failure on a file into one message."""
    try:
        _check_archive(data, source)
        yield
    except InputError, ImportError, KeyboardInterrupt, SystemExit:
        raise
    # The libraries raise many types on a damaged file, and a Rust panic is no Exception.
    except BaseException as error:
        if "password" in f"{error!r}".lower() or "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(f"{source} has a password. Save a copy without one.") from error
        if "Cell limit" in str(error):
            raise InputError(
                f"A sheet of {source} spans more than 100,000,000 cells. "
                "Delete stray cells far from the table, or save it as CSV."
            ) from error
        seen = f" It starts like {found}." if (found := kind_of(data)) else ""
        raise InputError(
            f"{source} cannot be read as {kind}: it is cut short, damaged or of another kind.{seen}"
            " Save it again, or give it the extension of its real kind."
        ) from error


def _check_archive(data: bytes, source: str) -> None:
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limit = min(MOST_UNPACKED_BYTES, max(_SMALL_BYTES, _MOST_PACKING * len(data)))
    if size > limit:
        raise InputError(
            f"{source} unpacks to {size // 10**6:,} MB, and the limit for a file of its size is "
            f"{limit // 10**6:,} MB. Save it as CSV or text, or split it."
        )


def check_cells(table: Table) -> None:
    """Refuse a table with a text past the limit."""
    for place in range(len(table.columns)):
        for number, cell in enumerate(table.cells.column(place), 1):
            if isinstance(cell, str) and len(cell) > MOST_CHARACTERS:
                raise too_long(f"Record {number:,} of {table.source}")


def too_long(where: str) -> InputError:
    """Return the error for a text past the limit."""
    return InputError(
        f"{where} has a text past the limit of {MOST_CHARACTERS:,} characters. Split it into parts."
    )


def no_records(source: str) -> InputError:
    """Return the error for a file without rows."""
    return InputError(f"{source} holds no records. Check that it was saved whole.")
