"""The command line: a thin layer over the library."""

from polytheme.cli.commands import main

__all__ = ["main"]
