"""Store the encoder's results, so that a rerun or a resumed run does not encode again."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

from polytheme.errors import OutputError

VECTORS_FILE = "vectors.sqlite"
_WAIT_SECONDS = 120
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, value BLOB);
CREATE TEMP TABLE used (key BLOB PRIMARY KEY) WITHOUT ROWID;
"""
_active: ContextVar[sqlite3.Connection | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(folder: str | os.PathLike[str], prune: bool = True) -> Iterator[None]:
    """Store the vectors computed in this block in a folder, and reuse those already there.

    When the block succeeds, vectors that it did not use are deleted, unless `prune` is false.
    """
    path = Path(folder, VECTORS_FILE).absolute()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"Cannot make {folder}: {error.strerror}. Choose another.") from error
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as store:
            store.executescript(_SCHEMA)
            token = _active.set(store)
            try:
                yield
            finally:
                _active.reset(token)
            if prune:
                with store:
                    store.execute("DELETE FROM kept WHERE key NOT IN used")
    except sqlite3.Error as error:
        raise OutputError(
            f"Cannot keep vectors in {path}: {error}. Make room, or delete that file if it is "
            "damaged: it only saves time."
        ) from error


def active() -> object:
    """Return the store that `recall` and `keep` use, or None if they do nothing."""
    return _active.get()


def recall(scope: bytes, texts: Sequence[str]) -> dict[str, bytes]:
    """Return the stored values of texts. `scope` identifies what else a value depends on."""
    if (store := _active.get()) is None:
        return {}
    keys = {_key(scope, text): text for text in texts}
    with store:
        store.executemany("INSERT OR IGNORE INTO used VALUES (?)", zip(keys))
        return {
            text: row[0]
            for key, text in keys.items()
            if (row := store.execute("SELECT value FROM kept WHERE key = ?", [key]).fetchone())
        }


def keep(scope: bytes, values: Mapping[str, bytes]) -> None:
    """Store values, all or none. Of the texts, only hashes are stored."""
    if (store := _active.get()) is not None:
        with store:
            rows = ((_key(scope, text), value) for text, value in values.items())
            store.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", rows)


def _key(scope: bytes, text: str) -> bytes:
    return hashlib.blake2b(scope + text.encode(errors="replace"), digest_size=12).digest()
