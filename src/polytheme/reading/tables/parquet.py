"""Read Parquet, which needs the extra of that name."""

from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain
from typing import Any

from polytheme.errors import InputError
from polytheme.reading.guards import MOST_UNPACKED_BYTES
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table

_MOST_CELLS = 100_000_000
_BATCH_ROWS = 4096
_FLOAT_DIGITS = 15


def read_arrow(data: bytes, source: str) -> Any:
    """Return a file as an Arrow table."""
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError as error:
        raise InputError(f"Reading {source} needs pyarrow. Run: pip install pyarrow") from error
    file = pq.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    if size > MOST_UNPACKED_BYTES or about.num_rows * about.num_columns > _MOST_CELLS:
        raise InputError(
            f"{source} is past the limit of {_MOST_CELLS:,} cells or "
            f"{MOST_UNPACKED_BYTES // 10**6:,} MB unpacked. Split it into parts."
        )
    return file.read()


def from_arrow(table: Any, source: str) -> Table:
    """Return the rows, with a column for each field of a struct."""
    import pyarrow as pa

    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    batches = (
        zip(*map(_cells, batch.columns), strict=True) for batch in table.to_batches(_BATCH_ROWS)
    )
    return Table(source, table.column_names, Packed(chain.from_iterable(batches)))


def _cells(column: Any) -> list[object]:
    import pyarrow as pa

    # Python's times have no nanoseconds.
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    return list(map(_cell, column.to_pylist()))


def _cell(value: object) -> object:
    if isinstance(value, Decimal):
        return _exact(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if value is None or value != value:
        return None
    known = (str, int, float, date, time, timedelta, list, dict)
    return value if isinstance(value, known) else str(value)


def _exact(value: Decimal) -> int | float | str:
    """Return a decimal as a number, or as text if a float or a spreadsheet would lose digits."""
    if value == int(value):
        return int(value)
    text = f"{value:f}"
    return float(value) if len(text.replace(".", "").strip("-0")) <= _FLOAT_DIGITS else text
