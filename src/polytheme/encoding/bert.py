"""Run a BERT-layout encoder on all cores."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from polytheme.arrays import Floats, Ints, group_sums, unit
from polytheme.cores import thread_count
from polytheme.encoding.published import MINILM, MULTILINGUAL, STUDENT, Source, named
from polytheme.encoding.runtime import open_session
from polytheme.encoding.store import prepare, read_about
from polytheme.encoding.tokens import Tokenizer

_BATCH_TOKENS = 256
_WINDOW_TOKENS = 256


class Bert:
    """An encoder whose vector for a text does not depend on the other texts."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.about = read_about(folder)
        self.is_student = bool(self.about.get("is_student"))
        self._session = open_session(folder / "graph.onnx")
        self.tokenizer = Tokenizer(folder / "tokenizer.json")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only how to open this encoder, so that each process loads it once for itself."""
        for pinned in (STUDENT, MINILM, MULTILINGUAL):
            if (self.about["sha256"], self.is_student) == (pinned.sha256, pinned.is_student):
                return open_bert, (pinned,)
        if "name" in self.about:
            return open_bert, (named(self.about["name"], self.about["revision"]),)
        return _open, (self._folder,)

    def states(self, ids: Ints) -> list[Floats]:
        """Return the last states and the parser's states, for texts x tokens of ids."""
        return list(self._session.run(None, {"ids": ids}))

    def run[T](
        self, ids: Sequence[Sequence[int]], use: Callable[[list[int], Floats, Floats], T]
    ) -> Iterator[T]:
        """Yield `use(rows, last states, parser's states)` for batches of equal length.

        One single-threaded run per core is faster than threads inside a run.
        """
        by_length = defaultdict(list)
        for row, tokens in enumerate(ids):
            by_length[len(tokens)].append(row)
        batches = [
            rows[start : start + size]
            for length, rows in sorted(by_length.items(), reverse=True)
            for size in [max(1, _BATCH_TOKENS // length)]
            for start in range(0, len(rows), size)
        ]

        def work(rows: list[int]) -> T:
            return use(rows, *self.states(np.array([ids[row] for row in rows], np.int64)))

        if len(batches) == 1:  # not worth starting a thread
            yield work(batches[0])
            return
        with ThreadPoolExecutor(thread_count()) as pool:
            # Leaving this loop early cancels the batches that have not started.
            yield from pool.map(work, batches)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return one unit vector per text. A long text is read in windows, and averaged."""
        width = min(_WINDOW_TOKENS, self.about["max_tokens"]) - 2
        owners, windows = [], []
        for row, (first, *middle, last) in enumerate(self.tokenizer.ids(texts)):
            for start in range(0, max(len(middle), 1), width):
                owners.append(row)
                windows.append([first, *middle[start : start + width], last])

        def pool(rows: list[int], states: Floats, _: Floats) -> tuple[list[int], Floats]:
            return rows, states[:, 0] if self.about["first_token"] else states.sum(axis=1)

        pooled = np.zeros((len(windows), self.about["width"]), np.float32)
        for rows, vectors in self.run(windows, pool):
            pooled[rows] = vectors
        sums = group_sums(pooled, np.array(owners, int), np.ones(len(owners)), len(texts))
        return unit(sums)


@cache
def _open(folder: Path) -> Bert:
    return Bert(folder)


def open_bert(source: Source = MINILM) -> Bert:
    """Return an encoder, loaded once per process."""
    return _open(prepare(source))
