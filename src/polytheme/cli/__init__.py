"""The command line: a thin layer over the library."""

import gc

from polytheme.cli.commands import main

__all__ = ["main", "run"]


def run() -> None:
    """Run one command in a process that exits as soon as the command ends."""
    # A run makes millions of objects but few reference cycles, so garbage is collected rarely.
    # Freezing the objects at the end also skips the collection at exit, which is not needed.
    gc.set_threshold(100_000)
    try:
        main(prog_name="polytheme")
    finally:
        gc.freeze()
