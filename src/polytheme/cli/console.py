"""Results go to standard output, and notices and progress to standard error."""

import math
import shutil
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import click

from polytheme.errors import OutputError
from polytheme.safe import printable

_QUIET_SECONDS = 30


def show(page: str) -> None:
    """Print a result, replacing any character that standard output cannot encode."""
    show_pieces([page])


def show_pieces(pieces: Iterable[str]) -> None:
    """Print a long result as it is made."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        for piece in pieces:
            click.echo(piece.encode(encoding, "replace").decode(encoding), nl=False)
        click.echo()
    except BrokenPipeError:
        raise  # as with `| head`, which click ends quietly
    except OSError as error:
        with suppress(OSError):  # or Python would try again as it exits
            sys.stdout.close()
        raise OutputError(
            f"Cannot write the result to standard output: {error.strerror}. Make room, or send it "
            "elsewhere."
        ) from error


def notice(*lines: str) -> None:
    """Print messages to standard error, so that they stay out of the result."""
    for line in lines:
        click.echo(printable(line), err=True)


def width() -> int:
    """Return the width of the terminal, in characters."""
    return shutil.get_terminal_size((120, 0)).columns


@contextmanager
def at_terminal() -> Iterator[Bar]:
    """Give a bar of progress, and show warnings as plain notices."""
    with closing(Bar()) as progress, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: notice(str(message))
        yield progress


class Bar:
    """Draws progress at a terminal. In a log it names each stage, and reports twice a minute."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: Any = None
        self._start = self._told = 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self.close()
            self._stage, self._start, self._told = stage, now, now
            if sys.stderr.isatty():
                from tqdm import tqdm

                shape = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
                self._bar = tqdm(desc=stage, total=total, leave=False, bar_format=shape)
            else:
                notice(f"{stage}...")
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif now - self._told > _QUIET_SECONDS and 0 < done < total:
            self._told, left = now, (now - self._start) * (total - done) / done
            notice(f"{stage}: {done / total:.0%}, about {math.ceil(left / 60)} min left")

    def notice(self, line: str) -> None:
        """Print a message, without leaving the bar's remains before it."""
        self.close()
        notice(line)

    def close(self) -> None:
        """Clear the bar."""
        if self._bar is not None:
            self._bar.close()
        self._bar = None
