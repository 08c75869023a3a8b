"""Write files whole or not at all."""

import os
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from polytheme.errors import OutputError

Writer: TypeAlias = Callable[[Path], object]


def write_whole(writers: Mapping[Path, Writer]) -> None:
    """Let each writer fill a scratch file. Only when all are on disk do they take their places."""
    scratches = {path: path.parent / f".{uuid.uuid4().hex}.part" for path in writers}
    try:
        for path, write in writers.items():
            if path.exists():
                # This fails for a folder, and on Windows for a file that Excel has open.
                path.open("rb+").close()
            write(scratches[path])
            with scratches[path].open("rb+") as written:
                os.fsync(written.fileno())
        for path, scratch in scratches.items():
            scratch.replace(path)
    except OSError as error:
        raise OutputError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, or choose a place in "
            "a folder that exists, has room and lets you write."
        ) from error
    finally:
        for scratch in scratches.values():
            with suppress(OSError):
                scratch.unlink()
