"""Results go to standard output, and notices and progress to standard error."""

import sys
from typing import Any

import click

from polytheme.safe import printable


def show(page: str) -> None:
    """Print a result, in whatever characters the terminal has."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(page.encode(encoding, "replace").decode(encoding))


def notice(message: str) -> None:
    """Print a line beside the result."""
    click.echo(printable(message), err=True)


class Bar:
    """Draws progress at a terminal. Elsewhere it names each stage once."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage:
            self.close()
            self._stage = stage
            if sys.stderr.isatty():
                from tqdm import tqdm

                shape = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
                self._bar = tqdm(desc=stage, total=total, leave=False, bar_format=shape)
            else:
                notice(f"{stage}...")
        if self._bar is not None:
            self._bar.update(done - self._bar.n)

    def close(self) -> None:
        """Clear the bar."""
        if self._bar is not None:
            self._bar.close()
        self._bar = None
