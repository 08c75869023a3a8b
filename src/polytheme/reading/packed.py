"""A table's rows, compressed as they are read.

Held as Python objects, the cells would take about ten times the size of their file.
"""

import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, zip_longest

_BLOCK_ROWS = 2048


class Packed:
    """Rows in blocks, each compressed column by column. They can be iterated many times."""

    def __init__(self, rows: Iterable[Sequence[object]], blank: object = None) -> None:
        """`blank` fills the rows that are shorter than the others."""
        self._blank, self._blocks = blank, list[tuple[int, list[bytes]]]()
        stream = iter(rows)
        while block := list(islice(stream, _BLOCK_ROWS)):
            columns = zip_longest(*block, fillvalue=blank)
            packed = [zlib.compress(pickle.dumps(column), 1) for column in columns]
            self._blocks.append((len(block), packed))

    def __len__(self) -> int:
        return sum(size for size, _ in self._blocks)

    def column(self, place: int) -> Iterator[object]:
        """Yield a column's cells."""
        # Only what this object packed is ever unpickled.
        return chain.from_iterable(
            pickle.loads(zlib.decompress(columns[place]))
            if place < len(columns)
            else repeat(self._blank, size)
            for size, columns in self._blocks
        )
