"""The command line: a thin layer over the library."""

import gc

from polytheme.cli.commands import main

__all__ = ["main", "run"]


def run() -> None:
    """Run a command as the whole of a process."""
    # A run makes millions of objects and few cycles, and at its end nothing needs collecting.
    gc.set_threshold(100_000)
    try:
        main(prog_name="polytheme")
    finally:
        gc.freeze()
