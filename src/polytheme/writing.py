"""Write files whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from polytheme.errors import OutputError

type Writer = Callable[[Path], object]
SCRATCH = ".part"  # ends the name of every scratch file and folder


def write_whole(
    writers: Mapping[Path, Writer], ready: Callable[[Mapping[Path, Path]], object] | None = None
) -> None:
    """Let each writer fill a scratch file. Only when all are on disk do they take their places.

    Just before that, `ready` is called with each path's scratch file. It may raise an error.
    """
    scratches = {path: path.parent / f".{uuid.uuid4().hex}{SCRATCH}" for path in writers}
    try:
        for path, write in writers.items():
            if path.exists():
                # This fails for a folder, and on Windows for a file that Excel has open.
                path.open("rb+").close()
            write(scratches[path])
            with scratches[path].open("rb+") as written:
                os.fsync(written.fileno())
            if path.exists():
                shutil.copymode(path, scratches[path])  # a file that was made private stays so
        if ready:
            ready(scratches)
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


def sweep(folder: Path) -> None:
    """Remove the scratch files that a killed process left. No other may be writing there."""
    for path in folder.glob(f".*{SCRATCH}"):
        with suppress(OSError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
